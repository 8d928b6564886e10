! Collisions in Swiftest's SyMBA, resolved by collml's run layer. `collml patch swiftest` adds the
! calls to the public subroutines, which do nothing unless COLLISION_MODEL is COLLML.
module collml_swiftest
  use collml_host, only: COLLML_FATE_EJECTED, COLLML_FATE_STAR, COLLML_ROLE_ACTIVE, &
    COLLML_ROLE_PASSIVE, COLLML_SET_EARTH_MASS, COLLML_SET_SIZE, COLLML_UNITS_SI, collide, &
    create_run, host_body, host_loss, remove, restored, save_state, set_option, &
    start_run
  use, intrinsic :: ieee_arithmetic, only: ieee_is_nan
  use netcdf
  use swiftest
  use symba
  implicit none
  private

  public :: collml_start, collml_note, collml_collide, collml_discard, collml_dump
  public :: collml_clear_frame

  logical :: in_use = .false.
  integer, allocatable :: hits(:, :)  ! the ids of pairs that are found, and not yet resolved

contains

  subroutine collml_start(system, param)
    class(swiftest_nbody_system), intent(in) :: system
    class(swiftest_parameters), intent(in) :: param
    real(DP) :: si(COLLML_SET_SIZE), au
    character(len=12) :: next_id
    integer :: status
    logical :: restarted
    in_use = param%collision_model == "COLLML"
    if (.not. in_use) return
    call collml_settings_init(COLLML_UNITS_SI, si, status)
    call collml_au_in(COLLML_UNITS_SI, au)
    call create_run("swiftest", real(param%GU, DP), &
                    si(COLLML_SET_EARTH_MASS)/real(param%MU2KG, DP), au/real(param%DU2M, DP))
    restarted = .false.
    if (param%lrestart) restarted = restored([state_file(param%tstart, param)], param%tstart)
    ! data.nc needs a name for each id, and never the same for two: a fragment's number is its id.
    write (next_id, "(i0)") system%maxid + 1
    call set_option("next_fragment", trim(next_id))
    call start_run(system%t, bodies_of(system, param), restarted)
  end subroutine collml_start

  ! One for each dump, numbered by the step, since Swiftest can restart from any of them.
  character(len=31) function state_file(time, param)
    real(DP), intent(in) :: time
    class(swiftest_parameters), intent(in) :: param
    write (state_file, "(a,i0.20,a)") "collml.", nint((time - param%t0)/param%dt, I8B), ".dmp"
  end function state_file

  subroutine collml_dump(system, param)
    class(swiftest_nbody_system), intent(in) :: system
    class(swiftest_parameters), intent(in) :: param
    if (in_use) call save_state(system%t, star(system%cb), state_file(system%t, param))
  end subroutine collml_dump

  ! After a restart from an earlier dump, Swiftest writes its bodies over the frames that followed.
  ! Bodies that only the abandoned run had would stay there, and come alive at the next restart.
  subroutine collml_clear_frame(nc, param)
    class(swiftest_netcdf_parameters), intent(in) :: nc
    class(swiftest_parameters), intent(in) :: param
    character(len=*), parameter :: here = "collml_clear_frame"
    integer :: variables, id, rank, dims(NF90_MAX_VAR_DIMS), counts(NF90_MAX_VAR_DIMS), k
    real(DP) :: central, fill
    if (.not. (in_use .and. param%lrestart)) return
    call netcdf_io_check(nf90_get_var(nc%id, nc%Gmass_varid, central, start=[1, nc%tslot]), here)
    if (ieee_is_nan(central)) return  ! a new frame
    call netcdf_io_check(nf90_inquire(nc%id, nVariables=variables), here)
    do id = 1, variables
      call netcdf_io_check(nf90_inquire_variable(nc%id, id, ndims=rank, dimids=dims), here)
      if (rank < 2) cycle
      if (any(dims(rank - 1:rank) /= [nc%name_dimid, nc%time_dimid])) cycle
      counts = 1
      do k = 1, rank - 1
        call netcdf_io_check(nf90_inquire_dimension(nc%id, dims(k), len=counts(k)), here)
      end do
      call netcdf_io_check(nf90_get_att(nc%id, id, "_FillValue", fill), here)
      call netcdf_io_check(nf90_put_var(nc%id, id, spread(fill, 1, product(counts)), &
                                        [spread(1, 1, rank - 1), nc%tslot], counts(:rank)), here)
    end do
  end subroutine collml_clear_frame

  type(host_body) function star(cb)
    class(swiftest_cb), intent(in) :: cb
    star = host_body(adjustl(cb%info%name), COLLML_ROLE_ACTIVE, cb%mass, cb%radius)
  end function star

  ! The central body, and then pl's.
  function bodies_of(system, param) result(bodies)
    class(swiftest_nbody_system), intent(in) :: system
    class(swiftest_parameters), intent(in) :: param
    type(host_body), allocatable :: bodies(:)
    integer :: i, role
    allocate (bodies(system%pl%nbody + 1))
    bodies(1) = star(system%cb)
    do i = 1, system%pl%nbody
      associate (pl => system%pl)
        role = merge(COLLML_ROLE_PASSIVE, COLLML_ROLE_ACTIVE, pl%Gmass(i) < param%GMTINY)
        bodies(i + 1) = host_body(adjustl(pl%info(i)%name), role, pl%mass(i), pl%radius(i), &
                                  pl%rh(:, i), pl%vh(:, i), inertia(pl, i)*pl%rot(:, i)*DEG2RAD)
      end associate
    end do
  end function bodies_of

  pure real(DP) function inertia(pl, i)
    class(swiftest_pl), intent(in) :: pl
    integer, intent(in) :: i
    inertia = pl%Ip(3, i)*pl%mass(i)*pl%radius(i)**2
  end function inertia

  ! Logs the bodies that Swiftest is about to eject or to merge with the star.
  subroutine collml_discard(system, param)
    class(swiftest_nbody_system), intent(in) :: system
    class(swiftest_parameters), intent(in) :: param
    type(host_body), allocatable :: bodies(:)
    integer :: i
    logical :: fell
    if (.not. in_use) return
    bodies = bodies_of(system, param)
    do i = 1, system%pl%nbody
      if (.not. system%pl%ldiscard(i)) cycle
      fell = any(system%pl%status(i) == [DISCARDED_RMIN, DISCARDED_PERI])
      call remove(system%t, bodies(i + 1), merge(COLLML_FATE_STAR, COLLML_FATE_EJECTED, fell))
    end do
  end subroutine collml_discard

  ! Takes over the hits that Swiftest found. A pair that began the substep receding has already met,
  ! and a body at an outer level of the recursion is at another time.
  subroutine collml_note(list, pl, level, found)
    class(encounter_list), intent(in) :: list
    class(swiftest_pl), intent(in) :: pl
    integer, intent(in) :: level
    logical, intent(inout) :: found(:)
    integer :: k, pair(2)
    if (.not. in_use) return
    select type (pl)
     class is (symba_pl)
      do k = 1, size(found)
        if (.not. found(k)) cycle
        pair = [list%index1(k), list%index2(k)]
        if (.not. list%lvdotr(k) .or. any(pl%levelg(pair) < level)) cycle
        if (.not. allocated(hits)) allocate (hits(2, 0))
        hits = reshape([hits, pl%id(pair)], [2, size(hits, 2) + 1])
      end do
    end select
    found = .false.
  end subroutine collml_note

  ! Resolves them, at the end of a substep at this level of the recursion.
  subroutine collml_collide(system, param, time, level)
    class(symba_nbody_system), intent(inout) :: system
    class(swiftest_parameters), intent(inout) :: param
    real(DP), intent(in) :: time
    integer, intent(in) :: level
    integer :: j, k, pair(2)
    logical :: confirmed
    if (.not. allocated(hits)) return
    select type (pl => system%pl)
     class is (symba_pl)
      do k = 1, size(hits, 2)
        pair = [(findloc(pl%id(:pl%nbody), hits(j, k), dim=1), j=1, 2)]
        ! Once an earlier hit has changed a body, the finding no longer holds.
        confirmed = .not. any(hits(:, :k - 1) == hits(1, k) .or. hits(:, :k - 1) == hits(2, k))
        if (all(pair > 0)) call resolve_hit(system, pl, param, time, level, pair, confirmed)
      end do
    end select
    deallocate (hits)
  end subroutine collml_collide

  subroutine resolve_hit(system, pl, param, time, level, pair, confirmed)
    class(symba_nbody_system), target, intent(inout) :: system
    class(symba_pl), target, intent(inout) :: pl
    class(swiftest_parameters), intent(inout) :: param
    real(DP), intent(in) :: time
    integer, intent(in) :: level, pair(2)
    logical, intent(in) :: confirmed
    type(host_body), allocatable :: bodies(:), products(:)
    type(host_loss) :: loss
    type(symba_pl) :: made
    real(DP) :: energy, star_velocity(NDIM)
    integer :: i
    call pl%vb2vh(system%cb)
    star_velocity = system%cb%vb
    bodies = bodies_of(system, param)
    call collide(time, bodies, pair(1) + 1, pair(2) + 1, huge(0) - 2, confirmed, products, loss)
    if (.not. allocated(products)) return

    call make_bodies(system, pl, param, time, pair, products, made)
    made%levelg = level
    call record(system, param, time, pair, made)
    if (param%lenergy) call take_energy("before")
    energy = system%te
    call exchange(system, pl, param, level, pair, made)

    ! Dust that left has shifted the barycentre.
    call pl%vh2vb(system%cb)
    do i = 1, system%tp%nbody
      system%tp%vb(:, i) = system%tp%vb(:, i) + (system%cb%vb - star_velocity)
    end do

    ! Swiftest's energy includes rotation and binding, so the change is measured in its own terms.
    if (param%lenergy) then
      call take_energy("after")
      system%E_collisions = system%E_collisions + (system%te - energy)
    end if
    system%GMescape = system%GMescape + real(param%GU, DP)*loss%mass
    system%L_escape = system%L_escape + loss%angular_momentum

  contains

    subroutine take_energy(stage)
      character(len=*), intent(in) :: stage
      call system%get_energy_and_momentum(param)
      associate (history => system%collision_history)
        call history%save_energy_snapshot(stage, system, history%iframe, history%iframe)
      end associate
    end subroutine take_energy
  end subroutine resolve_hit

  ! The products as Swiftest's bodies. A remnant keeps its parent's id and record.
  subroutine make_bodies(system, pl, param, time, pair, products, made)
    class(symba_nbody_system), target, intent(inout) :: system
    class(symba_pl), target, intent(in) :: pl
    class(swiftest_parameters), intent(in) :: param
    real(DP), intent(in) :: time
    integer, intent(in) :: pair(2)
    type(host_body), intent(in) :: products(:)
    type(symba_pl), intent(inout) :: made
    real(DP), parameter :: UNIFORM_SPHERE = 0.4_DP
    integer :: k, parent
    call made%setup(size(products), param)
    do k = 1, size(products)
      associate (body => products(k))
        parent = merge(pair(2), pair(1), body%name == adjustl(pl%info(pair(2))%name))
        if (body%name == adjustl(pl%info(parent)%name)) then
          made%id(k) = pl%id(parent)
          call made%info(k)%copy(pl%info(parent))
        else
          system%maxid = system%maxid + 1
          made%id(k) = system%maxid
          call made%info(k)%set_value(name=body%name, origin_type="Disruption", origin_time=time, &
                                      origin_rh=body%pos, origin_vh=body%vel, &
                                      collision_id=system%collider%maxid_collision + 1)
        end if
        made%mass(k) = body%mass
        made%Gmass(k) = real(param%GU, DP)*body%mass
        made%radius(k) = body%radius
        made%density(k) = body%mass/(4*PI/3*body%radius**3)
        made%rh(:, k) = body%pos
        made%vh(:, k) = body%vel
        made%rb(:, k) = body%pos + system%cb%rb
        made%vb(:, k) = body%vel + system%cb%vb
        made%status(k) = ACTIVE
        made%levelm(k) = pl%levelm(parent)
        made%info(k)%particle_type = PL_TYPE_NAME
        if (made%Gmass(k) < param%GMTINY) made%info(k)%particle_type = PL_TINY_TYPE_NAME
        made%Ip(:, k) = merge(pl%Ip(:, parent), UNIFORM_SPHERE, pl%Ip(3, parent) > 0)
        made%rot(:, k) = body%spin/inertia(made, k)*RAD2DEG
      end associate
    end do
    if (made%nbody == 0) return
    call made%set_mu(system%cb)
    if (allocated(pl%a)) call made%xv2el(system%cb)
    call made%set_rhill(system%cb)
  end subroutine make_bodies

  ! Swiftest's own collisions.nc and collisions.log, with the nearest of its regimes.
  subroutine record(system, param, time, pair, made)
    class(symba_nbody_system), intent(inout) :: system
    class(swiftest_parameters), intent(inout) :: param
    real(DP), intent(in) :: time
    integer, intent(in) :: pair(2)
    type(symba_pl), intent(inout) :: made
    integer :: i, remnants
    remnants = 0
    do i = 1, made%nbody
      if (any(system%pl%id(pair) == made%id(i))) remnants = remnants + 1
    end do
    associate (collider => system%collider, regime => system%collider%impactors%regime)
      regime = COLLRESOLVE_REGIME_DISRUPTION
      if (remnants == 0) regime = COLLRESOLVE_REGIME_SUPERCATASTROPHIC
      if (remnants == 1 .and. made%nbody == 1) regime = COLLRESOLVE_REGIME_MERGE
      if (remnants == 2) regime = COLLRESOLVE_REGIME_HIT_AND_RUN
      call system%pl%save_discard([(any(pair == i), i=1, system%pl%nbody)], system, collider%before)
      call system%collision_history%take_snapshot(param, system, time, "before")
      if (made%nbody > 0) call made%save_discard([(.true., i=1, made%nbody)], system, &
          collider%after)
      call system%collision_history%take_snapshot(param, system, time, "after")
    end associate
  end subroutine record

  ! Puts the products in place of the pair. Swiftest's rearray would list the encounters afresh, and
  ! cut the list to its old length, so that a runner could leave without feeling its target. So the
  ! lists are kept from it: each product takes over the encounters of both parents.
  subroutine exchange(system, pl, param, level, pair, made)
    class(symba_nbody_system), target, intent(inout) :: system
    class(symba_pl), target, intent(inout) :: pl
    class(swiftest_parameters), intent(inout) :: param
    integer, intent(in) :: level, pair(2)
    type(symba_pl), intent(in) :: made
    class(encounter_list), allocatable :: planets
    integer, allocatable :: ids(:), now(:), new(:)
    real(DP), allocatable :: rhill(:)
    integer :: i
    allocate (ids, source=pl%id(:pl%nbody))
    allocate (rhill, source=pl%rhill(:pl%nbody))
    if (made%nbody > 0) call system%pl_adds%append(made, [(.true., i=1, made%nbody)])
    pl%ldiscard(pair) = .true.
    call move_alloc(system%plpl_encounter, planets)
    call pl%rearray(system, param)
    call move_alloc(planets, system%plpl_encounter)
    call system%pl_adds%setup(0, param)

    allocate (now(0:system%maxid), source=0)
    do i = 1, pl%nbody
      now(pl%id(i)) = i
    end do
    new = [(now(made%id(i)), i=1, made%nbody)]
    now(ids(pair)) = 0
    do i = 1, size(ids)  ! bystanders' shells must not move within a step
      if (now(ids(i)) > 0) pl%rhill(now(ids(i))) = rhill(i)
    end do
    call renew_encounters(system%plpl_encounter, pl, now(ids), new, level, .true.)
    call renew_encounters(system%pltp_encounter, pl, now(ids), new, level, .false.)
  end subroutine exchange

  ! `now` has each old body's index, or 0 for a parent; `new` has the products'. Unless the list is
  ! of two planets, its second indices are those of test particles.
  subroutine renew_encounters(list, pl, now, new, level, of_planets)
    class(encounter_list), intent(inout) :: list
    class(symba_pl), intent(in) :: pl
    integer, intent(in) :: now(:), new(:), level
    logical, intent(in) :: of_planets
    class(encounter_list), allocatable :: old
    integer, allocatable :: partners(:)
    integer :: i, j, k, n
    if (list%nenc == 0) return
    allocate (old, source=list)
    call list%setup(old%nenc*(size(new) + 1) + size(new)**2)
    list%t = old%t
    list%nenc = 0
    allocate (partners(0))
    do k = 1, int(old%nenc)
      i = now(old%index1(k))
      j = old%index2(k)
      if (of_planets) j = now(j)
      if (min(i, j) > 0) then
        call add(i, j, k, old%level(k), old%lvdotr(k))
      else if (max(i, j) > 0 .and. all(partners /= max(i, j))) then
        partners = [partners, max(i, j)]
        do n = 1, size(new)
          call add(new(n), max(i, j), k, min(old%level(k), level), .false.)
        end do
      end if
    end do
    do i = 1, merge(size(new), 0, of_planets)
      do j = i + 1, size(new)
        call add(new(i), new(j), 0, level, .false.)
      end do
    end do

  contains

    ! `source` is the old entry that this one continues, or 0.
    subroutine add(first, second, source, at_level, approaching)
      integer, intent(in) :: first, second, source, at_level
      logical, intent(in) :: approaching
      if (of_planets) then
        if (min(first, second) > pl%nplm) return
      end if
      list%nenc = list%nenc + 1
      associate (last => list%nenc)
        list%index1(last) = merge(min(first, second), first, of_planets)
        list%index2(last) = merge(max(first, second), second, of_planets)
        list%id1(last) = pl%id(list%index1(last))
        if (of_planets) then
          list%id2(last) = pl%id(list%index2(last))
        else
          list%id2(last) = old%id2(source)
        end if
        list%status(last) = ACTIVE
        if (source > 0) list%status(last) = old%status(source)
        list%level(last) = at_level
        list%lvdotr(last) = approaching
      end associate
    end subroutine add
  end subroutine renew_encounters
end module collml_swiftest
