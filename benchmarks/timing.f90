! Timing loops through both kinds of Fortran call. Each returns nanoseconds a collision.
module timing
  use, intrinsic :: iso_c_binding, only: c_double, c_size_t
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none
  private
  public :: time_module, time_fortran77

contains

  real(c_double) function now()
    integer(int64) :: ticks, rate
    call system_clock(ticks, rate)
    now = real(ticks, c_double)*(1e9_c_double/real(rate, c_double))
  end function now

  real(c_double) function time_module(count, columns) bind(c)
    use collml, only: collml_predict
    integer(c_size_t), value :: count
    real(c_double), intent(in) :: columns(count, 4)
    real(c_double) :: xi, sigma, start
    integer(c_size_t) :: i
    integer :: ierr
    start = now()
    do i = 1, count
      call collml_predict(columns(i, 1), columns(i, 2), columns(i, 3), columns(i, 4), &
                          xi, sigma, ierr)
    end do
    time_module = (now() - start)/real(count, c_double)
  end function time_module

  real(c_double) function time_fortran77(count, columns) bind(c)
    integer(c_size_t), value :: count
    real(c_double), intent(in) :: columns(count, 4)
    real(c_double) :: xi, sigma, start
    integer(c_size_t) :: i
    integer :: ierr
    start = now()
    do i = 1, count
      call collml_predict(columns(i, 1), columns(i, 2), columns(i, 3), columns(i, 4), &
                          xi, sigma, ierr)
    end do
    time_fortran77 = (now() - start)/real(count, c_double)
  end function time_fortran77

end module timing
