! Resolving a collision between two bodies.
module collml_resolving
  use, intrinsic :: iso_c_binding, only: c_double, c_int
  use collml_constants
  implicit none
  public

  private :: c_double, c_int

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

end module collml_resolving
