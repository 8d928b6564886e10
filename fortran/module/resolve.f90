! Resolving a collision between two bodies.
module collml_resolving
  use, intrinsic :: iso_c_binding, only: c_double, c_int, c_size_t
  use collml_constants
  implicit none
  public

  private :: c_double, c_int, c_size_t
  private :: resolve_general_one, resolve_general_many, not_a_number, bodies_needed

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

  ! Settings, bodies and results by index: one pair, or a column of each array for each pair.
  interface collml_resolve_general
    module procedure resolve_general_one, resolve_general_many
  end interface collml_resolve_general

  interface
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

    integer(c_int) function collml_c_settings_general(units, setting_count, settings) &
      bind(c, name="collml_settings_general")
      import :: c_double, c_int
      implicit none
      integer(c_int), value :: units, setting_count
      real(c_double), intent(out) :: settings(setting_count)
    end function collml_c_settings_general

    integer(c_int) function collml_c_resolve_batch( &
      setting_count, settings, count, fields, a, b, draws, bodies, result_count, results) &
      bind(c, name="collml_resolve_batch")
      import :: c_double, c_int, c_size_t, COLLML_PARTS
      implicit none
      integer(c_int), value :: setting_count, fields, result_count
      integer(c_size_t), value :: count
      real(c_double), intent(in) :: settings(setting_count), draws(count)
      real(c_double), intent(in) :: a(fields, count), b(fields, count)
      real(c_double), intent(inout) :: bodies(fields, COLLML_PARTS * count) ! and the fragments
      real(c_double), intent(inout) :: results(result_count, count)
    end function collml_c_resolve_batch

    integer(c_int) function collml_c_fragment_general( &
      setting_count, settings, fields, bodies, result_count, results, max_count, fragments, count) &
      bind(c, name="collml_fragment_general")
      import :: c_double, c_int, COLLML_PARTS
      implicit none
      integer(c_int), value :: setting_count, fields, result_count, max_count
      real(c_double), intent(in) :: settings(setting_count), results(result_count)
      real(c_double), intent(in) :: bodies(fields, COLLML_PARTS)
      real(c_double), intent(inout) :: fragments(fields, max_count)
      integer(c_int), intent(out) :: count
    end function collml_c_fragment_general

    integer(c_int) function collml_c_radius(mass, core, water, radius) &
      bind(c, name="collml_radius")
      import :: c_double, c_int
      implicit none
      real(c_double), value :: mass, core, water
      real(c_double), intent(out) :: radius
    end function collml_c_radius
  end interface

contains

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
    real(c_double) :: chosen
    chosen = 0.5_c_double
    if (present(draw)) chosen = draw
    ierr = collml_c_resolve(settings, a, b, chosen, hit)
  end subroutine collml_resolve

  ! The size of fragments caps their number.
  subroutine collml_fragment(settings, hit, fragments, count, ierr)
    type(collml_settings), intent(in) :: settings
    type(collml_hit), intent(in) :: hit
    type(collml_body), intent(inout) :: fragments(:)
    integer(c_int), intent(out) :: count, ierr
    ierr = collml_c_fragment(settings, hit, size(fragments, kind=c_int), fragments, count)
  end subroutine collml_fragment

  ! The library gives one for a negative mass.
  real(c_double) function not_a_number()
    real(c_double), parameter :: zero = 0
    integer(c_int) :: status
    status = collml_c_radius(zero - 1, zero, zero, not_a_number)
  end function not_a_number

  ! The library refuses a max_fragments that is out of range, before it writes any fragment.
  pure integer function bodies_needed(settings)
    real(c_double), intent(in) :: settings(:)
    bodies_needed = COLLML_PARTS
    if (size(settings) < COLLML_SETTING_MAX_FRAGMENTS) return
    associate (most => settings(COLLML_SETTING_MAX_FRAGMENTS))
      if (most >= 0 .and. most <= COLLML_MAX_FRAGMENTS) bodies_needed = COLLML_PARTS + int(most)
    end associate
  end function bodies_needed

  subroutine collml_settings_general(units, settings, ierr)
    integer(c_int), intent(in) :: units
    real(c_double), intent(out), contiguous :: settings(:)
    integer(c_int), intent(out) :: ierr
    ierr = collml_c_settings_general(units, size(settings, kind=c_int), settings)
  end subroutine collml_settings_general

  ! bodies has a column for each of the COLLML_PARTS parts, and then for each fragment.
  subroutine resolve_general_one(settings, a, b, bodies, results, ierr, draw)
    real(c_double), intent(in), contiguous :: settings(:), a(:), b(:)
    real(c_double), intent(inout), contiguous :: bodies(:, :), results(:)
    integer(c_int), intent(out) :: ierr
    real(c_double), intent(in), optional :: draw
    real(c_double) :: draws(1)
    draws = 0.5_c_double
    if (present(draw)) draws = draw
    ierr = COLLML_BAD_SIZE
    if (all([size(b), size(bodies, 1)] == size(a)) .and. &
        size(bodies, 2) >= bodies_needed(settings)) then
      ierr = collml_c_resolve_batch(size(settings, kind=c_int), settings, 1_c_size_t, &
                                    size(a, kind=c_int), a, b, draws, bodies, &
                                    size(results, kind=c_int), results)
    end if
    if (ierr == COLLML_BAD_SIZE) then
      bodies = not_a_number()
      results = not_a_number()
    end if
  end subroutine resolve_general_one

  ! The second extent of bodies must be exactly COLLML_PARTS + max_fragments.
  subroutine resolve_general_many(settings, a, b, bodies, results, ierr, draws)
    real(c_double), intent(in), contiguous :: settings(:), a(:, :), b(:, :)
    real(c_double), intent(inout), contiguous :: bodies(:, :, :), results(:, :)
    integer(c_int), intent(out) :: ierr
    real(c_double), intent(in), optional :: draws(:)
    real(c_double), allocatable :: chosen(:)
    if (present(draws)) then
      allocate (chosen, source=draws)
    else
      allocate (chosen(size(a, 2)), source=0.5_c_double)
    end if
    ierr = COLLML_BAD_SIZE
    if (all(shape(b) == shape(a)) .and. all([size(chosen), size(results, 2)] == size(a, 2)) .and. &
        all(shape(bodies) == [size(a, 1), bodies_needed(settings), size(a, 2)])) then
      ierr = collml_c_resolve_batch(size(settings, kind=c_int), settings, &
                                    size(a, 2, kind=c_size_t), size(a, 1, kind=c_int), a, b, &
                                    chosen, bodies, size(results, 1, kind=c_int), results)
    end if
    if (ierr == COLLML_BAD_SIZE) then
      bodies = not_a_number()
      results = not_a_number()
    end if
  end subroutine resolve_general_many

  ! The number of columns of fragments caps their number.
  subroutine collml_fragment_general(settings, bodies, results, fragments, count, ierr)
    real(c_double), intent(in), contiguous :: settings(:), bodies(:, :), results(:)
    real(c_double), intent(inout), contiguous :: fragments(:, :)
    integer(c_int), intent(out) :: count, ierr
    count = 0
    ierr = COLLML_BAD_SIZE
    if (size(bodies, 2) < COLLML_PARTS .or. size(fragments, 1) /= size(bodies, 1)) return
    ierr = collml_c_fragment_general(size(settings, kind=c_int), settings, &
                                     size(bodies, 1, kind=c_int), bodies, &
                                     size(results, kind=c_int), results, &
                                     size(fragments, 2, kind=c_int), fragments, count)
  end subroutine collml_fragment_general

  ! In Earth units, for scalars or arrays.
  impure elemental subroutine collml_radius(mass, core, water, radius, ierr)
    real(c_double), intent(in) :: mass, core, water
    real(c_double), intent(out) :: radius
    integer(c_int), intent(out) :: ierr
    ierr = collml_c_radius(mass, core, water, radius)
  end subroutine collml_radius

end module collml_resolving
