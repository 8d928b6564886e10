! As general.c, through the module.
program general
  use, intrinsic :: ieee_arithmetic, only: ieee_is_nan
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use collml
  implicit none
  character(len=*), parameter :: row = "(3es26.17e3, i4)"
  integer, parameter :: outputs(3) = [COLLML_OUT_WATER_SECOND, COLLML_OUT_XI, COLLML_OUT_REGIME]
  integer :: inputs(8), statuses(70), tilt, ierr, i
  real(dp) :: values(8, 70), results(3, 70)
  character(len=20) :: input, output

  call collml_input_from_name(COLLML_MODEL_DEFAULT, "tilt_target_deg", tilt)
  inputs = [COLLML_IN_ANGLE_DEG, COLLML_IN_M_TARGET, COLLML_IN_MASS_RATIO, COLLML_IN_V_RATIO, &
            COLLML_IN_SPIN_TARGET, tilt, COLLML_IN_WATER_IMPACTOR, COLLML_IN_DRAW]
  do i = 1, 70
    values(:, i) = [real(i, dp), 0.1_dp, 0.5_dp, 2.0_dp, 0.1_dp, 30.0_dp, 0.2_dp, 0.25_dp]
  end do
  call collml_predict_general(inputs, values(:, 1), outputs, results(:, 1), ierr)
  write (*, row) results(:, 1), ierr
  call collml_predict_general(inputs, values, outputs, results, statuses)
  write (*, row) results(:, 70), statuses(70)
  call collml_predict_general(inputs, values(:, :5), outputs, results, statuses)
  if (any(statuses /= COLLML_BAD_SIZE) .or. .not. all(ieee_is_nan(results))) error stop "sizes"

  call collml_input_name(COLLML_MODEL_DEFAULT, tilt, input)
  call collml_output_name(outputs(1), output)
  write (*, "(2a)") input, output
end program general
