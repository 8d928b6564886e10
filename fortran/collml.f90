! Checked interfaces to libcollml, in Fortran 2008. Compile this file with your program.
! collml.h documents every constant, field and status; docs/fortran.md shows the calls.
module collml
  use, intrinsic :: iso_c_binding, only: c_double, c_int, c_loc, c_null_ptr, c_ptr, c_size_t
  implicit none
  public

  private :: c_double, c_int, c_loc, c_null_ptr, c_ptr, c_size_t
  private :: predict_xi, predict_outcome, predict_xi_array, predict_outcome_array
  private :: failed, real_or, model_or_default

  enum, bind(c)
    enumerator :: COLLML_OK = 0
    enumerator :: COLLML_EXTRAPOLATED = 1
    enumerator :: COLLML_NO_COLLISION = 2
    enumerator :: COLLML_BAD_M_TARGET = -1
    enumerator :: COLLML_BAD_MASS_RATIO = -2
    enumerator :: COLLML_BAD_V_RATIO = -3
    enumerator :: COLLML_BAD_ANGLE_DEG = -4
    enumerator :: COLLML_BAD_CORE_TARGET = -5
    enumerator :: COLLML_BAD_CORE_IMPACTOR = -6
    enumerator :: COLLML_BAD_MODEL = -7
    enumerator :: COLLML_BAD_DRAW = -8
    enumerator :: COLLML_NULL_POINTER = -9
    enumerator :: COLLML_BAD_MASS = -10
    enumerator :: COLLML_BAD_RADIUS = -11
    enumerator :: COLLML_BAD_CORE = -12
    enumerator :: COLLML_BAD_POS = -13
    enumerator :: COLLML_BAD_VEL = -14
    enumerator :: COLLML_BAD_SPIN = -15
    enumerator :: COLLML_BAD_UNITS = -16
    enumerator :: COLLML_BAD_INFLATION = -17
    enumerator :: COLLML_BAD_RADIUS_EXPONENT = -18
    enumerator :: COLLML_BAD_MIN_MASS = -19
    enumerator :: COLLML_BAD_MAX_COUNT = -20
    enumerator :: COLLML_BAD_HIT = -21
    enumerator :: COLLML_BAD_SIZE = -22
  end enum

  enum, bind(c)
    enumerator :: COLLML_MODEL_DEFAULT = 0
    enumerator :: COLLML_MODEL_VALENCIA2019 = 1
    enumerator :: COLLML_MODEL_LS12 = 2
    enumerator :: COLLML_MODEL_GABRIEL_REFIT = 3
    enumerator :: COLLML_MODEL_MERGE = 4
    enumerator :: COLLML_MODEL_COUNT = 5
  end enum

  enum, bind(c)
    enumerator :: COLLML_REGIME_NONE = -1
    enumerator :: COLLML_REGIME_PERFECT_ACCRETION = 0
    enumerator :: COLLML_REGIME_PARTIAL_ACCRETION = 1
    enumerator :: COLLML_REGIME_HIT_AND_RUN = 2
    enumerator :: COLLML_REGIME_EROSION = 3
  end enum

  enum, bind(c)
    enumerator :: COLLML_UNITS_SI = 0
    enumerator :: COLLML_UNITS_CGS = 1
    enumerator :: COLLML_UNITS_AU_DAY = 2
    enumerator :: COLLML_UNITS_AU_YEAR = 3
    enumerator :: COLLML_UNITS_AU_G1 = 4
  end enum

  enum, bind(c)
    enumerator :: COLLML_MAX_FRAGMENTS = 256
  end enum

  real(c_double), parameter :: COLLML_DEFAULT_CORE = 0.3_c_double

  type, bind(c) :: collml_outcome
    real(c_double) :: xi, xi_sigma, m_largest, m_second, m_debris
    real(c_double) :: core_largest, core_second, p_runner
    integer(c_int) :: regime, status
  end type collml_outcome

  type, bind(c) :: collml_settings
    real(c_double) :: G, earth_mass, inflation, radius_exponent, min_mass
    integer(c_int) :: model, confirmed
  end type collml_settings

  type, bind(c) :: collml_body
    real(c_double) :: mass = 0, radius = 0, pos(3) = 0, vel(3) = 0
    real(c_double) :: core = COLLML_DEFAULT_CORE, spin(3) = 0
  end type collml_body

  type, bind(c) :: collml_hit
    type(collml_body) :: remnants(2), debris
    real(c_double) :: debris_axis(3), v_ratio, angle_deg, xi, xi_sigma, p_runner
    real(c_double) :: orbital_energy, energy_loss
    integer(c_int) :: count, target, regime, status
  end type collml_hit

  ! Scalars or arrays. Rank-one arrays throughout take the faster batch path.
  interface collml_predict
    module procedure predict_xi, predict_outcome, predict_xi_array, predict_outcome_array
  end interface collml_predict

  interface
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

    integer(c_int) function collml_c_settings_init(units, settings) &
      bind(c, name="collml_settings_init")
      import :: c_int, collml_settings
      implicit none
      integer(c_int), value :: units
      type(collml_settings), intent(out) :: settings
    end function collml_c_settings_init

    integer(c_int) function collml_c_resolve(settings, a, b, draw, hit) &
      bind(c, name="collml_resolve")
      import :: c_double, c_int, collml_body, collml_hit, collml_settings
      implicit none
      type(collml_settings), intent(in) :: settings
      type(collml_body), intent(in) :: a, b
      real(c_double), value :: draw
      type(collml_hit), intent(inout) :: hit
    end function collml_c_resolve

    integer(c_int) function collml_c_fragment(settings, hit, max_count, fragments, count) &
      bind(c, name="collml_fragment")
      import :: c_int, collml_body, collml_hit, collml_settings
      implicit none
      type(collml_settings), intent(in) :: settings
      type(collml_hit), intent(in) :: hit
      integer(c_int), value :: max_count
      type(collml_body), intent(inout) :: fragments(max_count)
      integer(c_int), intent(out) :: count
    end function collml_c_fragment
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
    type(collml_outcome) :: out
    ierr = collml_c_predict( &
        model_or_default(model), m_target, mass_ratio, v_ratio, angle_deg, &
        real_or(core_target, COLLML_DEFAULT_CORE), &
        real_or(core_impactor, COLLML_DEFAULT_CORE), out)
    xi = out%xi
    xi_sigma = out%xi_sigma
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

  subroutine collml_settings_init(units, settings, ierr)
    integer(c_int), intent(in) :: units
    type(collml_settings), intent(out) :: settings
    integer(c_int), intent(out) :: ierr
    ierr = collml_c_settings_init(units, settings)
  end subroutine collml_settings_init

  ! Without draw, the likelier outcome. The library sets every field of hit.
  subroutine collml_resolve(settings, a, b, hit, ierr, draw)
    type(collml_settings), intent(in) :: settings
    type(collml_body), intent(in) :: a, b
    type(collml_hit), intent(inout) :: hit
    integer(c_int), intent(out) :: ierr
    real(c_double), intent(in), optional :: draw
    ierr = collml_c_resolve(settings, a, b, real_or(draw, 0.5_c_double), hit)
  end subroutine collml_resolve

  ! The size of fragments caps their number.
  subroutine collml_fragment(settings, hit, fragments, count, ierr)
    type(collml_settings), intent(in) :: settings
    type(collml_hit), intent(in) :: hit
    type(collml_body), intent(inout) :: fragments(:)
    integer(c_int), intent(out) :: count, ierr
    ierr = collml_c_fragment(settings, hit, size(fragments, kind=c_int), fragments, count)
  end subroutine collml_fragment

end module collml
