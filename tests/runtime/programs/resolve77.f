! Resolves 40 pairs from a stream of doubles, and writes what comes out.
      program resolve77
      implicit none
      include 'collml.inc'
      integer n, nf, nr, ns, count, ierr(6)
      parameter (n = 40, nf = COLLML_BODY_FIELDS)
      parameter (nr = COLLML_RESULT_FIELDS, ns = COLLML_SETTING_FIELDS)
      double precision set(ns), a(nf, n), b(nf, n), draws(n), r(2)
      double precision parts(nf, COLLML_PARTS), results(nr, n)
      double precision pieces(nf, 3), many(nf, COLLML_PARTS + 3, n)
      data many /3640*0d0/
      open (1, file='pairs', access='stream')
      read (1) a, b, draws
      call collml_settings_general(COLLML_UNITS_SI, ns, set, ierr(1))
      call collml_resolve_general(ns, set, nf, a, b, draws(1), parts,
     &                            nr, results, ierr(2))
      call collml_fragment_general(ns, set, nf, parts, nr, results, 3,
     &                             pieces, count, ierr(3))
      set(COLLML_SETTING_MAX_FRAGMENTS) = 3
      call collml_resolve_batch(ns, set, n, nf, a, b, draws, many, nr,
     &                          results, ierr(4))
      call collml_radius(5d0, 0.3d0, 0.1d0, r(1), ierr(5))
      call collml_radius_batch(1, 2d0, 0.3d0, 0.1d0, r(2), ierr(6))
      if (minval(ierr) .lt. 0 .or. count .ne. 3) stop 1
      open (2, file='out', access='stream')
      write (2) pieces, many, results, r
      end
