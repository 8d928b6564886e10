! gfortran $(collml config --fortran-module) predict.f90 $(collml config --libs)
program demo
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use collml, only: collml_outcome, collml_predict
  implicit none
  real(dp), parameter :: v(3) = [1.1_dp, 2.0_dp, 3.5_dp], angle(3) = [20.0_dp, 60.0_dp, 10.0_dp]
  type(collml_outcome) :: out(3)
  integer :: i

  call collml_predict(0.1_dp, 0.5_dp, v, angle, out)
  if (any(out%status < 0)) error stop "an argument is out of range"
  do i = 1, 3
    print "(f3.1, a, i2, a, f6.3, a, f5.3)", v(i), " v_esc at ", nint(angle(i)), " deg: xi = ", &
      out(i)%xi, " +- ", out(i)%xi_sigma
  end do
end program demo
