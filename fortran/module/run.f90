! The run layer: the library's own Fortran 77 entry points, so a call is the same with and without
! this module. A handle is an integer(c_int64_t). Indices count from 1. A name, option, event or
! state that does not fit its text gives COLLML_BAD_SIZE, and `length` is what the text needs.
module collml_running
  use, intrinsic :: iso_c_binding, only: c_double, c_int, c_int64_t
  implicit none
  public

  private :: c_double, c_int, c_int64_t

  interface
    subroutine collml_au_in(units, au)
      import :: c_double, c_int
      implicit none
      integer(c_int), intent(in) :: units
      real(c_double), intent(out) :: au
    end subroutine collml_au_in

    subroutine collml_run_create(host, G, earth_mass, au, run, ierr)
      import :: c_double, c_int, c_int64_t
      implicit none
      character(len=*), intent(in) :: host
      real(c_double), intent(in) :: G, earth_mass, au
      integer(c_int64_t), intent(out) :: run
      integer(c_int), intent(out) :: ierr
    end subroutine collml_run_create

    subroutine collml_run_free(run)
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(inout) :: run
    end subroutine collml_run_free

    subroutine collml_run_error(run, text)
      import :: c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      character(len=*), intent(out) :: text
    end subroutine collml_run_error

    subroutine collml_run_set_option(run, option, text, ierr)
      import :: c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      character(len=*), intent(in) :: option, text
      integer(c_int), intent(out) :: ierr
    end subroutine collml_run_set_option

    subroutine collml_run_option(run, option, text, ierr)
      import :: c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      character(len=*), intent(in) :: option
      character(len=*), intent(out) :: text
      integer(c_int), intent(out) :: ierr
    end subroutine collml_run_option

    subroutine collml_run_option_name(index, name)
      import :: c_int
      implicit none
      integer(c_int), intent(in) :: index
      character(len=*), intent(out) :: name
    end subroutine collml_run_option_name

    subroutine collml_run_log_to(run, path, ierr)
      import :: c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      character(len=*), intent(in) :: path
      integer(c_int), intent(out) :: ierr
    end subroutine collml_run_log_to

    subroutine collml_run_configure(run, path, restarted, message, ierr)
      import :: c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      character(len=*), intent(in) :: path
      integer(c_int), intent(in) :: restarted
      character(len=*), intent(out) :: message
      integer(c_int), intent(out) :: ierr
    end subroutine collml_run_configure

    subroutine collml_run_start(run, time, ierr)
      import :: c_double, c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      real(c_double), intent(in) :: time
      integer(c_int), intent(out) :: ierr
    end subroutine collml_run_start

    subroutine collml_run_put(run, time, name, role, body, ierr)
      import :: c_double, c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      real(c_double), intent(in) :: time, body(8)
      character(len=*), intent(in) :: name
      integer(c_int), intent(in) :: role
      integer(c_int), intent(out) :: ierr
    end subroutine collml_run_put

    subroutine collml_run_describe(run, name, first, count, values, ierr)
      import :: c_double, c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      character(len=*), intent(in) :: name
      integer(c_int), intent(in) :: first, count
      real(c_double), intent(in) :: values(count)
      integer(c_int), intent(out) :: ierr
    end subroutine collml_run_describe

    subroutine collml_run_body(run, name, fields, body, ierr)
      import :: c_double, c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      character(len=*), intent(in) :: name
      integer(c_int), intent(in) :: fields
      real(c_double), intent(out) :: body(fields)
      integer(c_int), intent(out) :: ierr
    end subroutine collml_run_body

    subroutine collml_run_body_count(run, count)
      import :: c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      integer(c_int), intent(out) :: count
    end subroutine collml_run_body_count

    subroutine collml_run_body_name(run, index, name, ierr)
      import :: c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      integer(c_int), intent(in) :: index
      character(len=*), intent(out) :: name
      integer(c_int), intent(out) :: ierr
    end subroutine collml_run_body_name

    subroutine collml_run_remove(run, time, name, fate, ierr)
      import :: c_double, c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      real(c_double), intent(in) :: time
      character(len=*), intent(in) :: name
      integer(c_int), intent(in) :: fate
      integer(c_int), intent(out) :: ierr
    end subroutine collml_run_remove

    subroutine collml_run_collide(run, time, a, b, room, confirmed, count, ierr)
      import :: c_double, c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      real(c_double), intent(in) :: time
      character(len=*), intent(in) :: a, b
      integer(c_int), intent(in) :: room, confirmed
      integer(c_int), intent(out) :: count, ierr
    end subroutine collml_run_collide

    subroutine collml_run_product(run, index, name, role, fields, body, ierr)
      import :: c_double, c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      integer(c_int), intent(in) :: index, fields
      character(len=*), intent(out) :: name
      integer(c_int), intent(out) :: role, ierr
      real(c_double), intent(out) :: body(fields)
    end subroutine collml_run_product

    subroutine collml_run_event(run, text, length, ierr)
      import :: c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      character(len=*), intent(out) :: text
      integer(c_int), intent(out) :: length, ierr
    end subroutine collml_run_event

    subroutine collml_run_ledger(run, account, entries, totals, ierr)
      import :: c_double, c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      integer(c_int), intent(in) :: account, entries
      real(c_double), intent(out) :: totals(entries)
      integer(c_int), intent(out) :: ierr
    end subroutine collml_run_ledger

    subroutine collml_run_counts(run, collisions, extrapolated, ierr)
      import :: c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      integer(c_int), intent(out) :: collisions, extrapolated, ierr
    end subroutine collml_run_counts

    subroutine collml_run_time(run, time)
      import :: c_double, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      real(c_double), intent(out) :: time
    end subroutine collml_run_time

    subroutine collml_run_state(run, text, length, ierr)
      import :: c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      character(len=*), intent(out) :: text
      integer(c_int), intent(out) :: length, ierr
    end subroutine collml_run_state

    subroutine collml_run_restore(run, state, ierr)
      import :: c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      character(len=*), intent(in) :: state
      integer(c_int), intent(out) :: ierr
    end subroutine collml_run_restore

    subroutine collml_run_save(run, path, ierr)
      import :: c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      character(len=*), intent(in) :: path
      integer(c_int), intent(out) :: ierr
    end subroutine collml_run_save

    subroutine collml_run_load(run, path, ierr)
      import :: c_int, c_int64_t
      implicit none
      integer(c_int64_t), intent(in) :: run
      character(len=*), intent(in) :: path
      integer(c_int), intent(out) :: ierr
    end subroutine collml_run_load
  end interface
end module collml_running
