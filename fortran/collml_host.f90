! What the adapters for Mercury6 and Swiftest share: one run, its files, and stopping on an error.
! Positions and velocities are relative to the central body.
module collml_host
  use, intrinsic :: iso_fortran_env, only: dp => real64, error_unit, int64
  implicit none
  public

  private :: error_unit, int64

  include "collml.inc"

  integer, parameter :: NAME_LENGTH = 128
  character(len=*), parameter :: SETTINGS_FILE = "collml.in", LOG_FILE = "collml.jsonl"

  type :: host_body
    character(len=NAME_LENGTH) :: name = ""
    integer :: role = COLLML_ROLE_ACTIVE
    real(dp) :: mass = 0, radius = 0, pos(3) = 0, vel(3) = 0, spin(3) = 0
  end type host_body

  ! What a collision took out of the system, about its barycentre.
  type :: host_loss
    real(dp) :: mass = 0, energy = 0, angular_momentum(3) = 0
  end type host_loss

  integer(int64) :: run = 0

  ! Empty files of a run that has not started, which would be in the way of the next attempt.
  character(len=4096), allocatable :: leftovers(:)

contains

  subroutine fail(cause)
    character(len=*), intent(in) :: cause
    integer :: k, unit, status
    write (error_unit, "(2a)") "collml: ", trim(cause)
    if (allocated(leftovers)) then
      do k = 1, size(leftovers)
        if (index(leftovers(k), "/dev/") == 1) cycle
        open (newunit=unit, file=leftovers(k), status="old", action="readwrite", iostat=status)
        if (status == 0) close (unit, status="delete")
      end do
    end if
    stop 1
  end subroutine fail

  subroutine check(status)
    integer, intent(in) :: status
    character(len=COLLML_MESSAGE_SIZE) :: cause
    if (status >= 0) return
    call collml_run_error(run, cause)
    call fail(cause)
  end subroutine check

  logical function exists(path)
    character(len=*), intent(in) :: path
    inquire (file=path, exist=exists)
  end function exists

  subroutine set_option(option, text)
    character(len=*), intent(in) :: option, text
    character(len=NAME_LENGTH) :: current
    integer :: status
    call collml_run_option(run, option, current, status)
    if (current /= text) call collml_run_set_option(run, option, text, status)
    call check(status)
  end subroutine set_option

  ! The Earth's mass and the astronomical unit are in the host's units.
  subroutine create_run(host, G, earth_mass, au)
    character(len=*), intent(in) :: host
    real(dp), intent(in) :: G, earth_mass, au
    integer :: status
    call collml_run_free(run)
    call collml_run_create(host, G, earth_mass, au, run, status)
    if (status < 0) call fail("cannot start a run in these units")
    call collml_run_log_to(run, LOG_FILE, status)
    call check(status)
  end subroutine create_run

  ! Loads the first of these states that was saved at `time`. Where there is no log either, the
  ! host's dump is from before collml took part, and the run begins here.
  logical function restored(paths, time)
    character(len=*), intent(in) :: paths(:)
    real(dp), intent(in) :: time
    real(dp) :: saved_at
    integer :: k, status
    logical :: expected
    restored = .true.
    expected = exists(LOG_FILE)
    do k = 1, size(paths)
      if (.not. exists(paths(k))) cycle
      call collml_run_load(run, trim(paths(k)), status)
      call check(status)
      call collml_run_time(run, saved_at)
      if (abs(saved_at - time) <= 1e-14_dp*abs(time)) return
      expected = .true.
    end do
    if (expected) then
      call fail(trim(paths(1))//" is missing, or is from another time than the dump. It has "// &
                "the bodies' compositions. Put the right one back, or move collml's log and "// &
                "dumps away to go on with the compositions in "//SETTINGS_FILE)
    end if
    restored = .false.
  end function restored

  ! Starts or resumes the run with these bodies.
  subroutine start_run(time, bodies, restarted)
    real(dp), intent(in) :: time
    type(host_body), intent(in) :: bodies(:)
    logical, intent(in) :: restarted
    character(len=COLLML_MESSAGE_SIZE) :: message
    character(len=NAME_LENGTH) :: name
    integer :: k, count, status
    do k = 1, size(bodies)
      call put(time, bodies(k))
    end do
    call collml_run_body_count(run, count)
    if (count < size(bodies)) call fail("two bodies have the same name")
    do k = count, 1, -1  ! a user may have deleted bodies from the dump
      if (count == size(bodies)) exit
      call collml_run_body_name(run, k, name, status)
      if (any(bodies%name == name)) cycle
      call collml_run_remove(run, time, name, COLLML_FATE_REMOVED, status)
      call check(status)
      count = count - 1
    end do
    if (exists(SETTINGS_FILE)) then
      call collml_run_configure(run, SETTINGS_FILE, merge(1, 0, restarted), message, status)
      if (status < 0) call fail(message)
    end if
    call collml_run_start(run, time, status)
    call check(status)
    if (allocated(leftovers)) deallocate (leftovers)
  end subroutine start_run

  ! A body as the run knows it; all zero if it does not.
  type(host_body) function known_body(name) result(body)
    character(len=*), intent(in) :: name
    real(dp) :: fields(COLLML_BODY_FIELDS)
    integer :: status
    call collml_run_body(run, name, COLLML_BODY_FIELDS, fields, status)
    if (status >= 0) body = body_of(fields)
    body%name = name
  end function known_body

  pure type(host_body) function body_of(fields) result(body)
    real(dp), intent(in) :: fields(COLLML_BODY_FIELDS)
    body%mass = fields(COLLML_BODY_MASS)
    body%radius = fields(COLLML_BODY_RADIUS)
    body%pos = fields(COLLML_BODY_POS:COLLML_BODY_POS + 2)
    body%vel = fields(COLLML_BODY_VEL:COLLML_BODY_VEL + 2)
    body%spin = fields(COLLML_BODY_SPIN:COLLML_BODY_SPIN + 2)
  end function body_of

  ! Changes of unit and dump files round what the host got from the run. That is no change to the
  ! body, so the run's own values stand. Mercury dumps densities to six figures.
  subroutine put(time, body)
    real(dp), intent(in) :: time
    type(host_body), intent(in) :: body
    real(dp), parameter :: ROUNDING = 1e-13_dp, DENSITY_ROUNDING = 1e-5_dp
    type(host_body) :: known
    integer :: status
    known = known_body(body%name)
    if (abs(body%mass - known%mass) > ROUNDING*body%mass) known%mass = body%mass
    if (abs(body%radius - known%radius) > DENSITY_ROUNDING*body%radius) known%radius = body%radius
    call collml_run_put(run, time, body%name, body%role, &
                        [known%mass, known%radius, body%pos, body%vel], status)
    call check(status)
    if (norm2(body%spin - known%spin) > ROUNDING*norm2(body%spin)) then
      call collml_run_describe(run, body%name, COLLML_BODY_SPIN, 3, body%spin, status)
      call check(status)
    end if
  end subroutine put

  subroutine remove(time, body, fate)
    real(dp), intent(in) :: time
    type(host_body), intent(in) :: body
    integer, intent(in) :: fate
    integer :: status
    call put(time, body)
    call collml_run_remove(run, time, body%name, fate, status)
    call check(status)
  end subroutine remove

  subroutine save_state(time, star, path)
    real(dp), intent(in) :: time
    type(host_body), intent(in) :: star
    character(len=*), intent(in) :: path
    integer :: status
    call put(time, star)
    call collml_run_save(run, path, status)
    call check(status)
  end subroutine save_state

  ! Resolves the hit of bodies(a) and bodies(b). If they miss after all, products is unallocated.
  subroutine collide(time, bodies, a, b, room, confirmed, products, loss)
    real(dp), intent(in) :: time
    type(host_body), intent(in) :: bodies(:)
    integer, intent(in) :: a, b, room
    logical, intent(in) :: confirmed
    type(host_body), allocatable, intent(out) :: products(:)
    type(host_loss), intent(out) :: loss
    real(dp) :: fields(COLLML_BODY_FIELDS), booked(COLLML_ENTRIES)
    character(len=NAME_LENGTH) :: name
    type(host_loss) :: before, after
    integer :: k, count, role, status
    do k = 1, size(bodies)
      if (bodies(k)%mass > 0 .or. k == a .or. k == b) call put(time, bodies(k))
    end do
    call collml_run_collide(run, time, bodies(a)%name, bodies(b)%name, room, &
                            merge(1, 0, confirmed), count, status)
    call check(status)
    if (status == COLLML_NO_COLLISION) return
    allocate (products(count))
    do k = 1, count
      call collml_run_product(run, k, name, role, COLLML_BODY_FIELDS, fields, status)
      call check(status)
      products(k) = body_of(fields)
      products(k)%name = name
      products(k)%role = role
    end do
    ! The run books about the central body. Dust that leaves also shifts the barycentre.
    call collml_run_ledger(run, COLLML_ACCOUNT_LAST, COLLML_ENTRIES, booked, status)
    before = bulk_motion(bodies)
    after = bulk_motion([pack(bodies, [(k /= a .and. k /= b, k=1, size(bodies))]), products])
    loss%mass = booked(COLLML_ENTRY_MASS)
    loss%energy = booked(COLLML_ENTRY_ENERGY) + (after%energy - before%energy)
    loss%angular_momentum = booked(COLLML_ENTRY_ANGULAR_MOMENTUM + [0, 1, 2]) &
      + (after%angular_momentum - before%angular_momentum)
  end subroutine collide

  ! The energy and angular momentum of the barycentre's own motion.
  pure type(host_loss) function bulk_motion(bodies) result(bulk)
    type(host_body), intent(in) :: bodies(:)
    real(dp) :: pos(3), vel(3)
    integer :: k
    bulk%mass = sum(bodies%mass)
    pos = [(sum(bodies%mass*bodies%pos(k)), k=1, 3)]/bulk%mass
    vel = [(sum(bodies%mass*bodies%vel(k)), k=1, 3)]/bulk%mass
    bulk%energy = bulk%mass*sum(vel**2)/2
    bulk%angular_momentum = bulk%mass*cross_product(pos, vel)
  end function bulk_motion

  pure function cross_product(a, b)
    real(dp), intent(in) :: a(3), b(3)
    real(dp) :: cross_product(3)
    cross_product = a([2, 3, 1])*b([3, 1, 2]) - a([3, 1, 2])*b([2, 3, 1])
  end function cross_product
end module collml_host
