! Collisions in Mercury6, resolved by collml's run layer. `collml patch mercury` adds the calls to
! the subroutines after the module, whose arguments have Mercury's own names. They do nothing unless
! param.in asks for fragmentation.
!
! Mercury's masses, spins and ledgers carry a factor K2; the run's are in solar masses.
include "collml_host.f90"

module collml_mercury
  use collml_host
  implicit none
  public

  real(dp), parameter :: PI = acos(-1.0_dp)
  character(len=*), parameter :: STATES(2) = ["collml.dmp", "collml.tmp"]

  type :: hit
    character(len=NAME_LENGTH) :: names(2)
    real(dp) :: time
  end type hit

  ! How Mercury's list of bodies has changed: for each body now, its own or its parent's index
  ! before, and whether it came out of a collision.
  type :: reordering
    integer, allocatable :: from(:)
    logical, allocatable :: remade(:), fragment(:)
  end type reordering

  logical :: active = .false.
  integer :: capacity
  real(dp) :: K2, star_radius

  type(hit), allocatable :: hits(:)  ! found, and not yet resolved
  real(dp) :: time_in_step           ! at which the hybrid found them
  type(reordering) :: since_step_began  ! unallocated in a step with no collision

contains

  ! Its name has a blank, so no other body can have it.
  type(host_body) function star(mass)
    real(dp), intent(in) :: mass
    star = host_body("central body", COLLML_ROLE_ACTIVE, mass/K2, star_radius)
  end function star

  function bodies_of(nbod, nbig, m, xh, vh, s, rphys, id) result(bodies)
    integer, intent(in) :: nbod, nbig
    real(dp), intent(in) :: m(nbod), xh(3, nbod), vh(3, nbod), s(3, nbod), rphys(nbod)
    character(len=*), intent(in) :: id(nbod)
    type(host_body), allocatable :: bodies(:)
    integer :: j
    allocate (bodies(nbod))
    bodies(1) = star(m(1))
    do j = 2, nbod
      bodies(j) = host_body(id(j), role_of(m(j), j <= nbig), m(j)/K2, rphys(j), xh(:, j), &
                            vh(:, j), s(:, j)/K2)
    end do
  end function bodies_of

  pure integer function role_of(mass, big)
    real(dp), intent(in) :: mass
    logical, intent(in) :: big
    role_of = merge(COLLML_ROLE_PASSIVE, COLLML_ROLE_TRACER, mass > 0)
    if (big) role_of = COLLML_ROLE_ACTIVE
  end function role_of

  pure type(reordering) function unchanged(nbod)
    integer, intent(in) :: nbod
    integer :: j
    unchanged = reordering([(j, j=1, nbod)], [(.false., j=1, nbod)], [(.false., j=1, nbod)])
  end function unchanged

  pure subroutine follow(changes, later)
    type(reordering), intent(inout) :: changes
    type(reordering), intent(in) :: later
    changes = reordering(changes%from(later%from), changes%remade(later%from) .or. later%remade, &
                         changes%fragment(later%from) .or. later%fragment)
  end subroutine follow

  ! Puts the products in place of the pair. Remnants stay where their parents were, unless they
  ! move between the Big and the Small bodies; fragments go last among their kind.
  subroutine exchange(bodies, nbig, pair, products, change)
    type(host_body), allocatable, intent(inout) :: bodies(:)
    integer, intent(inout) :: nbig
    integer, intent(in) :: pair(2)
    type(host_body), intent(in) :: products(:)
    type(reordering), intent(out) :: change
    type(host_body), allocatable :: both(:)
    integer, allocatable :: order(:)
    integer :: parent(size(bodies) + size(products)), list(size(parent)), j, n
    logical :: big(size(parent)), fragment(size(parent))
    n = size(bodies)
    allocate (both, source=[bodies, products])
    list = [(j, j=1, size(list))]
    parent = list
    big = both%role == COLLML_ROLE_ACTIVE
    fragment = .false.
    list(pair) = 0
    do j = n + 1, size(list)
      parent(j) = merge(pair(2), pair(1), both(j)%name == bodies(pair(2))%name)
      fragment(j) = both(j)%name /= bodies(parent(j))%name
      if (fragment(j) .or. (big(j) .neqv. big(parent(j)))) cycle
      list(parent(j)) = j
      list(j) = 0
    end do
    order = [pack(list, list > 0 .and. big), pack(list, list > 0 .and. .not. big)]
    nbig = count(list > 0 .and. big)
    bodies = both(order)
    change = reordering(parent(order), order > n, fragment(order))
  end subroutine exchange

  ! Mercury keeps only the length of the angular momentum.
  pure real(dp) function length_lost(bodies, star_spin, lost)
    type(host_body), intent(in) :: bodies(:)
    real(dp), intent(in) :: star_spin(3), lost(3)
    type(host_loss) :: bulk
    real(dp) :: total(3)
    integer :: j
    bulk = bulk_motion(bodies)
    total = star_spin - bulk%angular_momentum
    do j = 2, size(bodies)
      total = total + bodies(j)%mass*cross_product(bodies(j)%pos, bodies(j)%vel) + bodies(j)%spin
    end do
    length_lost = norm2(total) - norm2(total - lost)
  end function length_lost

  ! Resolves the waiting hits. Mercury's arrays must have room for `capacity` bodies.
  subroutine resolve_hits(time, tstart, h, elost, llost, jcen, nbod, nbig, m, xh, vh, s, rphys, &
                          stat, id, ngf, opt, mem, lmem, outfile, changes)
    real(dp), intent(in) :: time, tstart, h, jcen(3)
    real(dp), intent(inout) :: elost, llost, m(capacity), xh(3, capacity), vh(3, capacity)
    real(dp), intent(inout) :: s(3, capacity), rphys(capacity), ngf(4, capacity)
    integer, intent(inout) :: nbod, nbig, stat(capacity)
    integer, intent(in) :: opt(8), lmem(1)
    character(len=*), intent(inout) :: id(capacity)
    character(len=*), intent(in) :: mem(1), outfile
    type(reordering), intent(out) :: changes
    type(host_body), allocatable :: bodies(:), products(:)
    type(host_loss) :: loss
    type(reordering) :: change
    integer :: k, j, pair(2), told(2)
    call set_option("backward", trim(merge("yes", "no ", h < 0)))
    changes = unchanged(nbod)
    do k = 1, size(hits)
      bodies = bodies_of(nbod, nbig, m, xh, vh, s, rphys, id)
      pair = [(findloc(bodies%name == hits(k)%names(j), .true., dim=1), j=1, 2)]
      if (any(pair == 0)) cycle
      ! Once an earlier hit has changed a body, the finding no longer holds.
      call collide(time, bodies, pair(1), pair(2), capacity - nbod, &
                   .not. any(changes%remade(pair)), products, loss)
      if (.not. allocated(products)) cycle
      told = pair
      call mce_coll(hits(k)%time, tstart, elost, jcen, told(1), told(2), nbod, nbig, m, xh, vh, s, &
                    rphys, stat, id, opt, mem, lmem, outfile)
      elost = elost + K2*loss%energy
      llost = llost + K2*length_lost(bodies, s(:, 1)/K2, loss%angular_momentum)
      call exchange(bodies, nbig, pair, products, change)
      call follow(changes, change)
      if (.not. allocated(since_step_began%from)) since_step_began = unchanged(nbod)
      call follow(since_step_began, change)
      nbod = size(bodies)
      m(:nbod) = merge(K2*bodies%mass, m(change%from), change%remade)
      ngf(:, :nbod) = merge(0.0_dp, ngf(:, change%from), spread(change%fragment, 1, 4))
      stat(:nbod) = 0
      do j = 2, nbod
        if (len_trim(bodies(j)%name) > len(id)) call fail("no names are left for fragments")
        id(j) = bodies(j)%name
        xh(:, j) = bodies(j)%pos
        vh(:, j) = bodies(j)%vel
        s(:, j) = K2*bodies(j)%spin
        rphys(j) = bodies(j)%radius
      end do
    end do
    deallocate (hits)
  end subroutine resolve_hits
end module collml_mercury

! allow(procedure-not-in-module)
subroutine collml_start(time, algor, nmax, sun, rcen, nbod, nbig, m, xh, vh, s, rphys, id, opt, &
                        outfile, dumpfile)
  use collml_mercury
  implicit none
  integer, intent(in) :: algor, nmax, nbod, nbig, opt(8)
  real(dp), intent(in) :: time, sun, rcen, m(nbod), xh(3, nbod), vh(3, nbod), s(3, nbod), &
    rphys(nbod)
  character(len=*), intent(in) :: id(nbod), outfile(3), dumpfile(4)
  integer, parameter :: RESOLVING_ALGORITHMS(4) = [2, 3, 4, 10]
  real(dp) :: solar(COLLML_SET_SIZE)
  integer :: bytes, status
  logical :: restarted
  capacity = nmax
  active = opt(2) == 2
  if (.not. active) then
    if (exists(SETTINGS_FILE)) write (*, *) "collml.in is not used, since fragmentation is off."
    return
  end if
  inquire (file=dumpfile(4), size=bytes)
  if (bytes == 0) leftovers = [character(len=len(leftovers)) :: outfile, dumpfile]
  if (all(algor /= RESOLVING_ALGORITHMS)) then
    call fail("this algorithm finds no collisions between planets; use HYBRID, BS, BS2 or RADAU")
  end if
  if (opt(1) == 1) call fail("a run that stops at a close encounter cannot have fragmentation")
  K2 = sun
  star_radius = rcen
  call collml_settings_init(COLLML_UNITS_AU_DAY, solar, status)
  call create_run("mercury", K2, solar(COLLML_SET_EARTH_MASS), 1.0_dp)
  restarted = .false.
  if (bytes > 0) restarted = restored(STATES, time)
  call set_option("fragment_prefix", "F")  ! most copies allow eight characters in a name
  call start_run(time, bodies_of(nbod, nbig, m, xh, vh, s, rphys, id), restarted)
end subroutine collml_start

! BS, BS2 and RADAU can step over a light, fast pair without noticing its pull, and mce_stat cannot
! interpolate that far. So a step ends short of any meeting that it could hold.
! allow(procedure-not-in-module)
subroutine collml_shorten(h, dtflag, nbod, nbig, m, xh, vh, rphys)
  use collml_mercury
  implicit none
  real(dp), intent(inout) :: h
  integer, intent(inout) :: dtflag
  integer, intent(in) :: nbod, nbig
  real(dp), intent(in) :: m(nbod), xh(3, nbod), vh(3, nbod), rphys(nbod)
  real(dp), parameter :: SHARE_OF_THE_WAY = 0.8_dp, OTHER_PULLS = 1e-3_dp
  real(dp) :: apart(3), closing(3), approach, speed2, wait, tide, contact, reach, longest
  integer :: i, j
  if (.not. active) return
  longest = abs(h)
  do i = 2, nbig
    tide = m(1)/norm2(xh(:, i))**3
    do j = i + 1, nbod
      apart = xh(:, j) - xh(:, i)
      closing = sign(1.0_dp, h)*(vh(:, i) - vh(:, j))
      approach = dot_product(apart, closing)
      speed2 = sum(closing**2)
      if (approach <= 0 .or. SHARE_OF_THE_WAY*approach >= longest*speed2) cycle
      wait = approach/speed2
      contact = rphys(i) + rphys(j)
      ! The star's tide bends the pair's straight path by less than tide*wait**2 of its length.
      reach = 2*contact + norm2(apart)*(OTHER_PULLS + tide*wait**2)
      if (contact <= 0 .or. norm2(apart - wait*closing) > reach) cycle
      longest = min(longest, max(SHARE_OF_THE_WAY*wait, contact/sqrt(speed2)))
    end do
  end do
  if (longest < abs(h)) dtflag = min(dtflag, 1)  ! RADAU's prediction was for another length
  h = sign(longest, h)
end subroutine collml_shorten

! Takes over the hits that mce_stat found. A pair that began the step receding has already met.
! allow(procedure-not-in-module)
subroutine collml_note(h, x0, v0, id, nhit, ihit, jhit, chit, thit)
  use collml_mercury
  implicit none
  integer, intent(inout) :: nhit
  integer, intent(in) :: ihit(nhit), jhit(nhit), chit(nhit)
  real(dp), intent(in) :: h, x0(3, capacity), v0(3, capacity), thit(nhit)
  character(len=*), intent(in) :: id(capacity)
  type(hit) :: found
  integer :: k, i, j, earlier
  if (.not. active) return
  do k = 1, nhit
    i = ihit(k)
    j = jhit(k)
    if (chit(k) /= 1 .or. h*dot_product(x0(:, i) - x0(:, j), v0(:, i) - v0(:, j)) > 0) cycle
    if (.not. allocated(hits)) allocate (hits(0))
    found%names = id([i, j])
    found%time = thit(k)
    earlier = count(h*hits%time <= h*found%time)
    hits = [hits(:earlier), found, hits(earlier + 1:)]
  end do
  nhit = 0
end subroutine collml_note

! Under BS, BS2 and RADAU, resolves them. A near miss is left, which makes Mercury renew its lists.
! allow(procedure-not-in-module)
subroutine collml_collide(time, tstart, h, en, am, jcen, nhit, chit, nbod, nbig, m, xh, vh, s, &
                          rphys, stat, id, ngf, opt, mem, lmem, outfile)
  use collml_mercury
  implicit none
  real(dp), intent(in) :: time, tstart, h, jcen(3)
  real(dp), intent(inout) :: en(3), am(3), m(capacity), xh(3, capacity), vh(3, capacity)
  real(dp), intent(inout) :: s(3, capacity), rphys(capacity), ngf(4, capacity)
  integer, intent(inout) :: nhit, chit(1), nbod, nbig, stat(capacity)
  integer, intent(in) :: opt(8), lmem(1)
  character(len=*), intent(inout) :: id(capacity)
  character(len=*), intent(in) :: mem(1), outfile
  type(reordering) :: changes
  if (.not. allocated(hits)) return
  call resolve_hits(time, tstart, h, en(3), am(3), jcen, nbod, nbig, m, xh, vh, s, rphys, stat, &
                    id, ngf, opt, mem, lmem, outfile, changes)
  if (.not. allocated(since_step_began%from)) return
  nhit = 1
  chit(1) = -1
end subroutine collml_collide

! Under the hybrid, makes mdt_hkce return once it has found a hit.
! allow(procedure-not-in-module)
subroutine collml_pause(tlocal, h0)
  use collml_mercury
  implicit none
  real(dp), intent(inout) :: tlocal
  real(dp), intent(in) :: h0
  if (.not. allocated(hits)) return
  time_in_step = tlocal
  tlocal = h0
end subroutine collml_pause

! Stands in for mdt_hkce: integrates the close encounters up to each hit, resolves it among all the
! bodies, and goes on with the products in the encounter. Velocities are barycentric here.
! allow(procedure-not-in-module)
subroutine collml_encounters(am, cmax, pairs, time, tstart, h0, hrec, tol, rmax, elost, jcen, &
                             rcen, nbod, nbig, m, x, v, s, rphys, rcrit, rce, stat, id, ngf, &
                             algor, opt, ngflag, colflag, ce, nce, ice, jce, nclo, iclo, jclo, &
                             dclo, tclo, ixvclo, jxvclo, outfile, mem, lmem, force)
  use collml_mercury
  implicit none
  integer, intent(in) :: cmax, pairs, algor, opt(8), ngflag, lmem(1)
  integer, intent(inout) :: nbod, nbig, stat(capacity), colflag, ce(capacity), nce, ice(pairs)
  integer, intent(inout) :: jce(pairs), nclo, iclo(cmax), jclo(cmax)
  real(dp), intent(in) :: time, tstart, h0, tol, rmax, jcen(3), rcen
  real(dp), intent(inout) :: am(3), hrec, elost, m(capacity), x(3, capacity), v(3, capacity)
  real(dp), intent(inout) :: s(3, capacity), rphys(capacity), rcrit(capacity), rce(capacity)
  real(dp), intent(inout) :: ngf(4, capacity), dclo(cmax), tclo(cmax), ixvclo(6, cmax), &
    jxvclo(6, cmax)
  character(len=*), intent(inout) :: id(capacity)
  character(len=*), intent(in) :: outfile(3), mem(1)
  ! allow(external-procedure)
  external :: force
  integer :: minima, ifound(cmax), jfound(cmax)
  real(dp) :: done, dfound(cmax), tfound(cmax)
  real(dp), allocatable :: ixv(:, :), jxv(:, :)
  type(reordering) :: changes
  allocate (ixv(6, cmax), jxv(6, cmax))
  done = 0
  do while (abs(done) < abs(h0))
    minima = 0
    call mdt_hkce(time + done, tstart, h0 - done, hrec, tol, rmax, elost, jcen, rcen, nbod, nbig, &
                  m, x, v, s, rphys, rcrit, rce, stat, id, ngf, algor, opt, ngflag, colflag, ce, &
                  nce, ice, jce, minima, ifound, jfound, dfound, tfound, ixv, jxv, outfile, mem, &
                  lmem, force)
    call keep_minima()
    if (.not. allocated(hits)) exit
    done = done + time_in_step
    call add_momentum(1/m(1))
    call resolve_hits(time + done, tstart, h0, elost, am(3), jcen, nbod, nbig, m, x, v, s, rphys, &
                      stat, id, ngf, opt, mem, lmem, outfile(3), changes)
    call add_momentum(-1/sum(m(:nbod)))
    call renew_encounters()
  end do
  if (allocated(since_step_began%from)) colflag = 1

contains

  subroutine add_momentum(factor)
    real(dp), intent(in) :: factor
    v(:, 2:nbod) = v(:, 2:nbod) + spread(factor*matmul(v(:, 2:nbod), m(2:nbod)), 2, nbod - 1)
  end subroutine add_momentum

  ! ce.out knows the bodies by their indices at the start of the step, and no fragment has one yet.
  subroutine keep_minima()
    integer :: k, pair(2)
    do k = 1, min(minima, cmax)
      pair = [ifound(k), jfound(k)]
      if (allocated(since_step_began%from)) then
        if (any(since_step_began%fragment(pair)) .or. nclo == cmax) cycle
        pair = since_step_began%from(pair)
      end if
      nclo = min(nclo + 1, cmax)
      iclo(nclo) = pair(1)
      jclo(nclo) = pair(2)
      dclo(nclo) = dfound(k)
      tclo(nclo) = tfound(k)
      ixvclo(:, nclo) = ixv(:, k)
      jxvclo(:, nclo) = jxv(:, k)
    end do
  end subroutine keep_minima

  ! Bystanders keep their pairs. A product may meet any body that is in an encounter.
  subroutine renew_encounters()
    integer, allocatable :: now(:), old(:, :)
    integer :: i, j
    ce(2:nbod) = ce(changes%from(2:))
    rce(2:nbod) = rce(changes%from(2:))
    rcrit(2:nbod) = rcrit(changes%from(2:))
    allocate (now(max(maxval(changes%from), maxval(ice(:nce)), maxval(jce(:nce)))), source=0)
    do j = 2, nbod
      if (.not. changes%remade(j)) now(changes%from(j)) = j
    end do
    old = reshape([now(ice(:nce)), now(jce(:nce))], [nce, 2])
    nce = 0
    do j = 1, size(old, 1)
      if (all(old(j, :) > 0)) call add_pair(old(j, 1), old(j, 2))
    end do
    do i = 2, nbod
      if (.not. changes%remade(i)) cycle
      do j = 2, nbod
        if (ce(j) == 0 .or. min(i, j) > nbig) cycle
        if (j > i .or. .not. changes%remade(j)) call add_pair(i, j)
      end do
    end do
  end subroutine renew_encounters

  subroutine add_pair(i, j)
    integer, intent(in) :: i, j
    call collml_check_pairs(nce + 1, pairs)
    nce = nce + 1
    ice(nce) = i
    jce(nce) = j
  end subroutine add_pair
end subroutine collml_encounters

! allow(procedure-not-in-module)
subroutine collml_check_pairs(nce, pairs)
  use collml_mercury
  implicit none
  integer, intent(in) :: nce, pairs
  if (nce > pairs) call fail("too many close encounters at once; use a shorter timestep")
end subroutine collml_check_pairs

! Ends a step that had a collision, by bringing Mercury's other arrays into the new order.
! allow(procedure-not-in-module)
subroutine collml_settle(time, tstart, h, en, jcen, rcen, algor, ngflag, x0, v0, rho, rceh, nbod, &
                         nbig, m, xh, vh, s, rphys, stat, id, ngf, opt, mem, lmem, outfile)
  use collml_mercury
  implicit none
  integer, intent(in) :: algor, ngflag, nbod, nbig, opt(8), lmem(1)
  integer, intent(inout) :: stat(nbod)
  real(dp), intent(in) :: time, tstart, h, jcen(3), rcen, rphys(nbod), ngf(4, nbod)
  real(dp), intent(inout) :: en(3), x0(3, capacity), v0(3, capacity), rho(capacity), rceh(capacity)
  real(dp), intent(inout) :: m(nbod), xh(3, nbod), vh(3, nbod), s(3, nbod)
  character(len=*), intent(in) :: id(nbod), mem(1), outfile
  integer :: j, k, first, falls, fallen(nbod)
  integer, allocatable :: survivors(:)
  real(dp) :: times(nbod), distances(nbod)
  if (.not. allocated(since_step_began%from)) return
  associate (from => since_step_began%from(2:), remade => since_step_began%remade(2:))
    rceh(2:nbod) = rceh(from)
    rho(2:nbod) = rho(from)
    where (remade .and. m(2:)*rphys(2:) > 0) rho(2:nbod) = m(2:)/(4*PI/3*rphys(2:)**3)
    x0(:, 2:nbod) = merge(xh(:, 2:), x0(:, from), spread(remade, 1, 3))
    v0(:, 2:nbod) = merge(vh(:, 2:), v0(:, from), spread(remade, 1, 3))
  end associate
  deallocate (since_step_began%from)

  ! After a fall into the star, the hybrid would take the step again, and its collisions with it.
  ! So the falls are settled here, and Mercury's own search is left with a step that moved nothing.
  first = 2
  call mce_cent(time, h, rcen, jcen, first, nbod, nbig, m, x0, v0, xh, vh, falls, fallen, times, &
                distances, algor, ngf, ngflag)
  do k = 1, falls
    first = 1
    call collml_leave(time, "star", fallen(k), nbig, m, xh, vh, id)
    call mce_coll(time, tstart, en(3), jcen, first, fallen(k), nbod, nbig, m, xh, vh, s, rphys, &
                  stat, id, opt, mem, lmem, outfile)
  end do
  survivors = pack([(j, j=2, nbod)], stat(2:) >= 0)
  x0(:, 2:size(survivors) + 1) = xh(:, survivors)
  v0(:, 2:size(survivors) + 1) = vh(:, survivors)
end subroutine collml_settle

! Logs body j, which Mercury is about to eject or to merge with the star.
! allow(procedure-not-in-module)
subroutine collml_leave(time, fate, j, nbig, m, xh, vh, id)
  use collml_mercury
  implicit none
  integer, intent(in) :: j, nbig
  real(dp), intent(in) :: time, m(j), xh(3, j), vh(3, j)
  character(len=*), intent(in) :: fate, id(j)
  type(host_body) :: body
  if (.not. active) return
  body = known_body(id(j))
  body = host_body(id(j), role_of(m(j), j <= nbig), m(j)/K2, body%radius, xh(:, j), vh(:, j), &
    body%spin)
  call remove(time, body, merge(COLLML_FATE_STAR, COLLML_FATE_EJECTED, fate == "star"))
end subroutine collml_leave

! Comes before Mercury's own dump, and keeps the last state in case the job dies between the two.
! allow(procedure-not-in-module)
subroutine collml_dump(time, m)
  use, intrinsic :: iso_c_binding, only: c_char, c_int, c_null_char
  use collml_mercury
  implicit none
  real(dp), intent(in) :: time, m(1)
  interface
    integer(c_int) function rename_file(old, new) bind(c, name="rename")
      import :: c_char, c_int
      implicit none
      ! allow(assumed-size)
      character(kind=c_char), intent(in) :: old(*), new(*)
    end function rename_file
  end interface
  if (.not. active) return
  if (exists(STATES(1))) then
    if (rename_file(STATES(1)//c_null_char, STATES(2)//c_null_char) /= 0) then
      call fail("cannot move "//STATES(1)//" to "//STATES(2))
    end if
  end if
  call save_state(time, star(m(1)), STATES(1))
end subroutine collml_dump
