! Resolves 40 pairs from a stream of doubles, and writes what comes out.
program resolve90
  use, intrinsic :: iso_c_binding, only: c_double
  use collml, only: collml_fragment_general, collml_radius, collml_resolve_general, &
                    collml_settings_general, COLLML_BAD_SIZE, COLLML_BODY_FIELDS, COLLML_PARTS, &
                    COLLML_RESULT_FIELDS, COLLML_SETTING_FIELDS, COLLML_SETTING_MAX_FRAGMENTS, &
                    COLLML_UNITS_SI
  implicit none
  integer, parameter :: n = 40, fields = COLLML_BODY_FIELDS
  real(c_double) :: settings(COLLML_SETTING_FIELDS), a(fields, n), b(fields, n), draws(n), radii(2)
  real(c_double) :: parts(fields, COLLML_PARTS), results(COLLML_RESULT_FIELDS, n)
  real(c_double) :: pieces(fields, 3), many(fields, COLLML_PARTS + 3, n)
  integer :: count, ierr(6), refused, unit

  open (newunit=unit, file="pairs", access="stream", action="read")
  read (unit) a, b, draws
  call collml_settings_general(COLLML_UNITS_SI, settings, ierr(1))
  call collml_resolve_general(settings, a(:, 1), b(:, 1), parts, results(:, 1), ierr(2), draws(1))
  call collml_fragment_general(settings, parts, results(:, 1), pieces, count, ierr(3))
  settings(COLLML_SETTING_MAX_FRAGMENTS) = 3
  call collml_resolve_general(settings, a(:, 1), b(:, 1), parts, results(:, 1), refused)
  many = 0
  call collml_resolve_general(settings, a, b, many, results, ierr(4), draws)
  call collml_radius([5.0_c_double, 2.0_c_double], 0.3_c_double, 0.1_c_double, radii, ierr(5:6))
  if (minval(ierr) < 0 .or. count /= 3 .or. refused /= COLLML_BAD_SIZE) error stop 1
  open (newunit=unit, file="out", access="stream", action="write")
  write (unit) pieces, many, results, radii
end program resolve90
