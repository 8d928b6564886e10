c Collisions in Mercury6, resolved by collml. In mce_coll, replace the
c call to mce_merg by
c
c       call mce_collml (time,jcen,i,j,nbod,nbig,m,xh,vh,s,rphys,stat,
c      %  id,opt,elost)
c
c and answer yes to "include collisional fragmentation" in param.in.
c Mercury cannot add bodies here, so debris leaves the run. Each event,
c with the mass that left, is a line of collml.out.
c
      subroutine mce_collml (time,jcen,i,j,nbod,nbig,m,xh,vh,s,rphys,
     %  stat,id,opt,elost)
      implicit none
      include 'mercury.inc'
      include 'collml.inc'
      integer i,j,nbod,nbig,stat(nbod),opt(8)
      double precision time,jcen(3),m(nbod),xh(3,nbod),vh(3,nbod)
      double precision s(3,nbod),rphys(nbod),elost
      character*(*) id(nbod)
c
c Yours to change: the model; the radii over the true ones; and the
c mass, in Earth masses, above which a body swallows whatever hits it.
      integer MODEL
      double precision INFLAT,GIANT
      parameter (MODEL = COLLML_MODEL_DEFAULT)
      parameter (INFLAT = 1.d0, GIANT = 30.d0)
c
      double precision set(COLLML_SET_SIZE),hit(COLLML_HIT_SIZE)
      double precision a(COLLML_BODY_SIZE),b(COLLML_BODY_SIZE)
      double precision before,mce_cen
      integer ierr,count,slot(2),k,first
      character*100 why
c
      if (opt(2).ne.2 .or. i.le.1) then
        call mce_merg (jcen,i,j,nbod,nbig,m,xh,vh,s,stat,elost)
        return
      end if
c Mercury may list a body that an earlier hit of this step removed.
      if (stat(i).lt.0 .or. stat(j).lt.0) return
c
c Mercury's masses and spins carry a factor K2, which makes G = 1.
      call collml_settings_init (COLLML_UNITS_AU_G1,set,ierr)
      set(COLLML_SET_EARTH_MASS) = set(COLLML_SET_EARTH_MASS) * K2
      set(COLLML_SET_INFLATION) = INFLAT
      set(COLLML_SET_CONFIRMED) = 1
      set(COLLML_SET_MODEL) = MODEL
      if (max(m(i),m(j)) .gt. GIANT * set(COLLML_SET_EARTH_MASS))
     %  set(COLLML_SET_MODEL) = COLLML_MODEL_MERGE
      call mce_cget (m(i),rphys(i),xh(1,i),vh(1,i),s(1,i),a)
      call mce_cget (m(j),rphys(j),xh(1,j),vh(1,j),s(1,j),b)
      call collml_resolve (set,a,b,0.5d0,hit,ierr)
      if (ierr.lt.0) then
        call collml_status_message (ierr,why)
        write (*,*) 'collml cannot resolve ',id(i),' and ',id(j),
     %    ': ',why
        stop 1
      end if
      if (ierr.eq.COLLML_NO_COLLISION) return
c
c The largest remnant continues the heavier body, but a lone remnant
c of a Big and a Small body stays Big.
      count = nint(hit(COLLML_HIT_COUNT))
      first = i
      if (nint(hit(COLLML_HIT_TARGET)).eq.1) first = j
      if (count.eq.1 .and. first.gt.nbig) first = i + j - first
      slot(1) = first
      slot(2) = i + j - first
      call mce_clog (time,id(slot(1)),id(slot(2)),m(slot(1)) / K2,
     %  m(slot(2)) / K2,K2,hit)
c
      before = mce_cen (i,j,nbod,m,xh,vh)
      do k = 1, 2
        if (k.le.count) then
          call mce_cput (hit(1 + (k - 1) * COLLML_BODY_SIZE),
     %      m(slot(k)),rphys(slot(k)),xh(1,slot(k)),vh(1,slot(k)),
     %      s(1,slot(k)))
        else
          call mce_cdrop (m(slot(k)),xh(1,slot(k)),vh(1,slot(k)),
     %      s(1,slot(k)),stat(slot(k)))
        end if
      end do
      elost = elost + before - mce_cen (i,j,nbod,m,xh,vh)
      end
c
c One of Mercury's bodies as one of collml's. Mercury has no place for
c a composition, so every body enters with the default.
      subroutine mce_cget (m,r,x,v,s,body)
      implicit none
      include 'collml.inc'
      double precision m,r,x(3),v(3),s(3),body(COLLML_BODY_SIZE)
      integer k
      body(COLLML_BODY_MASS) = m
      body(COLLML_BODY_RADIUS) = r
      body(COLLML_BODY_CORE) = COLLML_DEFAULT_CORE
      do k = 1, 3
        body(COLLML_BODY_POS + k - 1) = x(k)
        body(COLLML_BODY_VEL + k - 1) = v(k)
        body(COLLML_BODY_SPIN + k - 1) = s(k)
      end do
      end
c
      subroutine mce_cput (body,m,r,x,v,s)
      implicit none
      include 'collml.inc'
      double precision body(COLLML_BODY_SIZE),m,r,x(3),v(3),s(3)
      integer k
      m = body(COLLML_BODY_MASS)
      r = body(COLLML_BODY_RADIUS)
      do k = 1, 3
        x(k) = body(COLLML_BODY_POS + k - 1)
        v(k) = body(COLLML_BODY_VEL + k - 1)
        s(k) = body(COLLML_BODY_SPIN + k - 1)
      end do
      end
c
c Marks a body for mxx_elim, and sends it across the star until then.
      subroutine mce_cdrop (m,x,v,s,stat)
      implicit none
      double precision m,x(3),v(3),s(3)
      integer stat,k
      stat = -2
      m = 0
      do k = 1, 3
        x(k) = -x(k)
        v(k) = -v(k)
        s(k) = 0
      end do
      end
c
c Kinetic energy of bodies i and j, and every potential term that has
c one of them. The star is body 1, at the origin.
      double precision function mce_cen (i,j,nbod,m,xh,vh)
      implicit none
      integer i,j,nbod,n,p,q,k
      double precision m(nbod),xh(3,nbod),vh(3,nbod),d(3)
      mce_cen = 0
      do n = 1, 2
        p = i + (n - 1) * (j - i)
        mce_cen = mce_cen
     %    + 0.5d0 * m(p) * (vh(1,p)**2 + vh(2,p)**2 + vh(3,p)**2)
        do q = 1, nbod
          if (q.ne.p .and. q.ne.i .and. m(p) * m(q).gt.0) then
            do k = 1, 3
              d(k) = xh(k,p)
              if (q.gt.1) d(k) = d(k) - xh(k,q)
            end do
            mce_cen = mce_cen
     %        - m(p) * m(q) / sqrt(d(1)**2 + d(2)**2 + d(3)**2)
          end if
        end do
      end do
      end
c
c Appends one event to collml.out, with masses in solar masses.
      subroutine mce_clog (time,id1,id2,m1,m2,sun,hit)
      implicit none
      include 'collml.inc'
      double precision time,m1,m2,sun,hit(COLLML_HIT_SIZE)
      character*(*) id1,id2
      character*17 regime
      logical old
      integer unit
      call collml_regime_name (nint(hit(COLLML_HIT_REGIME)),regime)
      inquire (file='collml.out',exist=old)
      open (newunit=unit,file='collml.out',position='append')
      if (.not.old) write (unit,'(2a)')
     %  'time id1 id2 m1 m2 m_largest m_second m_debris ',
     %  'v_ratio angle_deg regime status'
      write (unit,'(es23.15,2(1x,a),7es23.15,1x,a,i2)') time,id1,id2,
     %  m1,m2,hit(COLLML_HIT_LARGEST) / sun,
     %  hit(COLLML_HIT_RUNNER) / sun,hit(COLLML_HIT_DEBRIS) / sun,
     %  hit(COLLML_HIT_V_RATIO),hit(COLLML_HIT_ANGLE_DEG),regime,
     %  nint(hit(COLLML_HIT_STATUS))
      close (unit)
      end
