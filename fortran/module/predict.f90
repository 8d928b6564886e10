! Predicting outcomes; names and versions.
module collml_predicting
  use, intrinsic :: iso_c_binding, only: c_double, c_int, c_loc, c_null_ptr, c_ptr, c_size_t
  use collml_constants
  implicit none
  public

  private :: c_double, c_int, c_loc, c_null_ptr, c_ptr, c_size_t
  private :: predict_xi, predict_outcome, predict_xi_array, predict_outcome_array
  private :: predict_general_one, predict_general_many
  private :: failed, not_a_number, real_or, model_or_default

  type, bind(c) :: collml_outcome
    real(c_double) :: xi, xi_sigma, m_largest, m_second, m_debris
    real(c_double) :: core_largest, core_second, p_runner
    integer(c_int) :: regime, status
  end type collml_outcome

  ! Scalars or arrays. Rank-one arrays throughout take the faster batch path.
  interface collml_predict
    module procedure predict_xi, predict_outcome, predict_xi_array, predict_outcome_array
  end interface collml_predict

  ! Inputs and outputs by index: one collision, or a column of values and results for each.
  interface collml_predict_general
    module procedure predict_general_one, predict_general_many
  end interface collml_predict_general

  interface
    subroutine collml_c_xi(m_target, mass_ratio, v_ratio, angle_deg, xi, xi_sigma, ierr) &
      bind(c, name="collml_predict_")
      import :: c_double, c_int
      implicit none
      real(c_double), intent(in) :: m_target, mass_ratio, v_ratio, angle_deg
      real(c_double), intent(out) :: xi, xi_sigma
      integer(c_int), intent(out) :: ierr
    end subroutine collml_c_xi

    integer(c_int) function collml_c_general( &
      model, count, given, inputs, values, wanted, outputs, results, statuses) &
      bind(c, name="collml_predict_general_batch")
      import :: c_double, c_int, c_size_t
      implicit none
      integer(c_int), value :: model, given, wanted
      integer(c_size_t), value :: count
      integer(c_int), intent(in) :: inputs(given), outputs(wanted)
      real(c_double), intent(in) :: values(given, count)
      real(c_double), intent(out) :: results(wanted, count)
      integer(c_int), intent(out) :: statuses(count)
    end function collml_c_general

    integer(c_int) function collml_c_predict( &
      model, m_target, mass_ratio, v_ratio, angle_deg, core_target, core_impactor, out) &
      bind(c, name="collml_predict_with")
      import :: c_double, c_int, collml_outcome
      implicit none
      integer(c_int), value :: model
      real(c_double), value :: m_target, mass_ratio, v_ratio, angle_deg, core_target, core_impactor
      type(collml_outcome), intent(out) :: out
    end function collml_c_predict

    integer(c_int) function collml_c_committed( &
      model, m_target, mass_ratio, v_ratio, angle_deg, core_target, core_impactor, draw, out) &
      bind(c, name="collml_predict_committed")
      import :: c_double, c_int, collml_outcome
      implicit none
      integer(c_int), value :: model
      real(c_double), value :: m_target, mass_ratio, v_ratio, angle_deg, core_target, core_impactor
      real(c_double), value :: draw
      type(collml_outcome), intent(out) :: out
    end function collml_c_committed

    integer(c_int) function collml_c_batch( &
      model, count, m_target, mass_ratio, v_ratio, angle_deg, core_target, core_impactor, out) &
      bind(c, name="collml_predict_batch")
      import :: c_double, c_int, c_ptr, c_size_t, collml_outcome
      implicit none
      integer(c_int), value :: model
      integer(c_size_t), value :: count
      real(c_double), intent(in) :: m_target(count), mass_ratio(count)
      real(c_double), intent(in) :: v_ratio(count), angle_deg(count)
      type(c_ptr), value :: core_target, core_impactor
      type(collml_outcome), intent(out) :: out(count)
    end function collml_c_batch
  end interface

  ! The library's own Fortran 77 entry points. Text is cut or padded with blanks to fit.
  interface
    subroutine collml_status_message(status, text)
      import :: c_int
      implicit none
      integer(c_int), intent(in) :: status
      character(len=*), intent(out) :: text
    end subroutine collml_status_message

    subroutine collml_regime_name(regime, text)
      import :: c_int
      implicit none
      integer(c_int), intent(in) :: regime
      character(len=*), intent(out) :: text
    end subroutine collml_regime_name

    subroutine collml_model_name(model, text)
      import :: c_int
      implicit none
      integer(c_int), intent(in) :: model
      character(len=*), intent(out) :: text
    end subroutine collml_model_name

    subroutine collml_model_fingerprint(model, text)
      import :: c_int
      implicit none
      integer(c_int), intent(in) :: model
      character(len=*), intent(out) :: text
    end subroutine collml_model_fingerprint

    subroutine collml_version(text)
      implicit none
      character(len=*), intent(out) :: text
    end subroutine collml_version

    subroutine collml_model_from_name(name, model)
      import :: c_int
      implicit none
      character(len=*), intent(in) :: name
      integer(c_int), intent(out) :: model
    end subroutine collml_model_from_name

    subroutine collml_input_name(model, input, text)
      import :: c_int
      implicit none
      integer(c_int), intent(in) :: model, input
      character(len=*), intent(out) :: text
    end subroutine collml_input_name

    subroutine collml_input_from_name(model, name, input)
      import :: c_int
      implicit none
      integer(c_int), intent(in) :: model
      character(len=*), intent(in) :: name
      integer(c_int), intent(out) :: input
    end subroutine collml_input_from_name

    subroutine collml_output_name(output, text)
      import :: c_int
      implicit none
      integer(c_int), intent(in) :: output
      character(len=*), intent(out) :: text
    end subroutine collml_output_name
  end interface

contains

  pure real(c_double) function real_or(given, default)
    real(c_double), intent(in), optional :: given
    real(c_double), intent(in) :: default
    real_or = default
    if (present(given)) real_or = given
  end function real_or

  pure integer(c_int) function model_or_default(model)
    integer(c_int), intent(in), optional :: model
    model_or_default = COLLML_MODEL_DEFAULT
    if (present(model)) model_or_default = model
  end function model_or_default

  ! An outcome of NaNs, which the library gives for a model that does not exist.
  type(collml_outcome) function failed(status)
    integer(c_int), intent(in) :: status
    real(c_double), parameter :: zero = 0
    failed%status = collml_c_predict(-1_c_int, zero, zero, zero, zero, zero, zero, failed)
    failed%status = status
  end function failed

  real(c_double) function not_a_number()
    type(collml_outcome) :: out
    out = failed(COLLML_BAD_SIZE)
    not_a_number = out%xi
  end function not_a_number

  ! With draw, one committed outcome instead of the expected one.
  impure elemental subroutine predict_outcome(m_target, mass_ratio, v_ratio, angle_deg, out, &
                                              model, core_target, core_impactor, draw)
    real(c_double), intent(in) :: m_target, mass_ratio, v_ratio, angle_deg
    type(collml_outcome), intent(out) :: out
    integer(c_int), intent(in), optional :: model
    real(c_double), intent(in), optional :: core_target, core_impactor, draw
    real(c_double) :: cores(2)
    integer(c_int) :: status
    cores = [real_or(core_target, COLLML_DEFAULT_CORE), real_or(core_impactor, COLLML_DEFAULT_CORE)]
    if (present(draw)) then
      status = collml_c_committed( &
        model_or_default(model), m_target, mass_ratio, v_ratio, angle_deg, &
        cores(1), cores(2), draw, out)
    else
      status = collml_c_predict( &
        model_or_default(model), m_target, mass_ratio, v_ratio, angle_deg, &
        cores(1), cores(2), out)
    end if
  end subroutine predict_outcome

  impure elemental subroutine predict_xi(m_target, mass_ratio, v_ratio, angle_deg, xi, xi_sigma, &
                                         ierr, model, core_target, core_impactor)
    real(c_double), intent(in) :: m_target, mass_ratio, v_ratio, angle_deg
    real(c_double), intent(out) :: xi, xi_sigma
    integer(c_int), intent(out) :: ierr
    integer(c_int), intent(in), optional :: model
    real(c_double), intent(in), optional :: core_target, core_impactor
    integer(c_int), parameter :: inputs(6) = [0, 1, 2, 3, 4, 5], outputs(2) = [0, 1]
    real(c_double) :: values(6), results(2)
    integer(c_int) :: statuses(1)
    if (.not. (present(model) .or. present(core_target) .or. present(core_impactor))) then
      call collml_c_xi(m_target, mass_ratio, v_ratio, angle_deg, xi, xi_sigma, ierr)
      return
    end if
    values = [m_target, mass_ratio, v_ratio, angle_deg, real_or(core_target, COLLML_DEFAULT_CORE), &
              real_or(core_impactor, COLLML_DEFAULT_CORE)]
    ierr = collml_c_general(model_or_default(model), 1_c_size_t, 6_c_int, inputs, values, &
                            2_c_int, outputs, results, statuses)
    xi = results(1)
    xi_sigma = results(2)
  end subroutine predict_xi

  subroutine predict_outcome_array(m_target, mass_ratio, v_ratio, angle_deg, out, model, &
                                   core_target, core_impactor)
    real(c_double), intent(in) :: m_target(:), mass_ratio(:), v_ratio(:), angle_deg(:)
    type(collml_outcome), intent(out) :: out(:)
    integer(c_int), intent(in), optional :: model
    real(c_double), intent(in), optional, contiguous, target :: core_target(:), core_impactor(:)
    type(c_ptr) :: cores(2)
    integer(c_size_t) :: sizes(6)
    integer(c_int) :: status
    if (size(out) == 0) return
    sizes = size(out)
    sizes(1:4) = [size(m_target), size(mass_ratio), size(v_ratio), size(angle_deg)]
    if (present(core_target)) sizes(5) = size(core_target)
    if (present(core_impactor)) sizes(6) = size(core_impactor)
    if (any(sizes /= size(out))) then
      out = failed(COLLML_BAD_SIZE)
      return
    end if
    cores = c_null_ptr
    if (present(core_target)) cores(1) = c_loc(core_target)
    if (present(core_impactor)) cores(2) = c_loc(core_impactor)
    status = collml_c_batch( &
        model_or_default(model), sizes(1), m_target, mass_ratio, v_ratio, angle_deg, &
        cores(1), cores(2), out)
  end subroutine predict_outcome_array

  subroutine predict_xi_array(m_target, mass_ratio, v_ratio, angle_deg, xi, xi_sigma, ierr, &
                              model, core_target, core_impactor)
    real(c_double), intent(in) :: m_target(:), mass_ratio(:), v_ratio(:), angle_deg(:)
    real(c_double), intent(out) :: xi(:), xi_sigma(:)
    integer(c_int), intent(out) :: ierr(:)
    integer(c_int), intent(in), optional :: model
    real(c_double), intent(in), optional, contiguous :: core_target(:), core_impactor(:)
    type(collml_outcome), allocatable :: out(:)
    allocate (out(max(size(xi), size(xi_sigma), size(ierr))))
    if (min(size(xi), size(xi_sigma), size(ierr)) == size(out)) then
      call predict_outcome_array(m_target, mass_ratio, v_ratio, angle_deg, out, model, &
                                 core_target, core_impactor)
    else
      out = failed(COLLML_BAD_SIZE)
    end if
    xi = out(:size(xi))%xi
    xi_sigma = out(:size(xi_sigma))%xi_sigma
    ierr = out(:size(ierr))%status
  end subroutine predict_xi_array

  subroutine predict_general_one(inputs, values, outputs, results, ierr, model)
    integer(c_int), intent(in) :: inputs(:), outputs(:)
    real(c_double), intent(in), contiguous :: values(:)
    real(c_double), intent(out), contiguous :: results(:)
    integer(c_int), intent(out) :: ierr
    integer(c_int), intent(in), optional :: model
    integer(c_int) :: statuses(1)
    if (size(values) == size(inputs) .and. size(results) == size(outputs)) then
      ierr = collml_c_general(model_or_default(model), 1_c_size_t, size(inputs, kind=c_int), &
                              inputs - 1_c_int, values, size(outputs, kind=c_int), &
                              outputs - 1_c_int, results, statuses)
    else
      ierr = COLLML_BAD_SIZE
      results = not_a_number()
    end if
  end subroutine predict_general_one

  subroutine predict_general_many(inputs, values, outputs, results, ierr, model)
    integer(c_int), intent(in) :: inputs(:), outputs(:)
    real(c_double), intent(in), contiguous :: values(:, :)
    real(c_double), intent(out), contiguous :: results(:, :)
    integer(c_int), intent(out) :: ierr(:)
    integer(c_int), intent(in), optional :: model
    integer(c_int) :: status
    if (all(shape(values) == [size(inputs), size(ierr)]) .and. &
        all(shape(results) == [size(outputs), size(ierr)])) then
      status = collml_c_general(model_or_default(model), size(ierr, kind=c_size_t), &
                                size(inputs, kind=c_int), inputs - 1_c_int, values, &
                                size(outputs, kind=c_int), outputs - 1_c_int, results, ierr)
    else
      ierr = COLLML_BAD_SIZE
      results = not_a_number()
    end if
  end subroutine predict_general_many

end module collml_predicting
