! Every procedure of the module; whole77.f prints the same.
program whole
  use, intrinsic :: ieee_arithmetic, only: ieee_is_nan
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use collml
  implicit none
  character(len=*), parameter :: row = "(es26.17e3, 2i4)"
  real(dp) :: m(70), g(70), v(70), a(70), c(70), xi(70), sigma(70), each(70)
  type(collml_outcome) :: outs(70), out
  type(collml_settings) :: settings
  type(collml_hit) :: hit
  type(collml_body) :: pieces(5)
  integer :: ierrs(70), ierr, count, i
  character(len=10) :: short
  character(len=30) :: text

  m = 0.1_dp
  g = 0.5_dp
  v = 2
  a = [(real(i, dp), i=1, 70)]
  c = 0.4_dp
  call collml_predict(m, g, v, a, outs, core_target=c, core_impactor=c)
  write (*, row) outs(70)%core_second, outs(70)%regime, outs(70)%status
  call collml_predict(m(1), g(1), v(1), a(20), out, COLLML_MODEL_LS12, c(1), c(1), draw=0.5_dp)
  write (*, row) out%m_debris, out%regime, out%status

  call collml_predict(m, g, v, a, xi, sigma, ierrs)
  call collml_predict(m(1), g(1), v(1), a, each, sigma, ierrs)
  if (maxval(abs(xi - each)) > 0) error stop "batch and elemental calls differ"
  call collml_predict(m(:5), g, v, a, xi, sigma, ierrs)
  if (any(ierrs /= COLLML_BAD_SIZE) .or. .not. all(ieee_is_nan(xi))) error stop "sizes unchecked"

  call collml_settings_init(COLLML_UNITS_SI, settings, ierr)
  settings%min_mass = 1e20_dp
  call collml_resolve(settings, &
                      collml_body(3e23_dp, 2e6_dp, [5e6_dp, 0.0_dp, 0.0_dp], &
                                  [-1.2e4_dp, 6e3_dp, 0.0_dp]), &
                      collml_body(mass=6e23_dp, radius=3e6_dp), hit, ierr)
  write (*, row) hit%remnants(1)%vel(1), hit%target, hit%regime
  write (*, row) hit%energy_loss, hit%count, ierr
  call collml_fragment(settings, hit, pieces, count, ierr)
  write (*, row) pieces(5)%pos(1), count, ierr

  call collml_status_message(COLLML_BAD_MASS_RATIO, short)
  call collml_regime_name(COLLML_REGIME_EROSION, text)
  write (*, "(4a)") short, "|", text, "|"
  call collml_model_name(COLLML_MODEL_LS12, short)
  call collml_model_fingerprint(COLLML_MODEL_DEFAULT, text)
  write (*, "(2a)") short, text
  call collml_version(short)
  write (*, "(a)") short
end program whole
