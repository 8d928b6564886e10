! As table.c, through the module.
program table
  use, intrinsic :: iso_fortran_env, only: real64
  use collml, only: collml_model_from_name, collml_predict
  implicit none
  real(real64) :: m, g, v, a, xi, sigma
  integer :: ierr, model, io
  character(len=20) :: name
  call get_command_argument(1, name)
  call collml_model_from_name(name, model)
  do
    read (*, *, iostat=io) m, g, v, a
    if (io /= 0) exit
    call collml_predict(m, g, v, a, xi, sigma, ierr, model=model)
    write (*, "(2es26.17e3, i4)") xi, sigma, ierr
  end do
end program table
