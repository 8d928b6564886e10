c Every Fortran 77 entry point; whole90.f90 prints the same.
      program whole
      implicit none
      include 'collml.inc'
      double precision m(70),g(70),v(70),a(70),c(70)
      double precision outs(COLLML_OUT_SIZE,70),out(COLLML_OUT_SIZE)
      double precision set(COLLML_SET_SIZE),hit(COLLML_HIT_SIZE)
      double precision p(COLLML_BODY_SIZE),q(COLLML_BODY_SIZE)
      double precision pieces(COLLML_BODY_SIZE,5)
      integer regimes(70),stats(70),ierr,regime,count,i
      character*10 short
      character*30 text
      data p /6d23,3d6,6*0d0,0.3d0,3*0d0/
      data q /3d23,2d6,5d6,2*0d0,-1.2d4,6d3,0d0,0.3d0,3*0d0/
      do i = 1, 70
        m(i) = 0.1d0
        g(i) = 0.5d0
        v(i) = 2
        a(i) = i
        c(i) = 0.4d0
      end do
      call collml_predict_batch (COLLML_MODEL_DEFAULT,70,m,g,v,a,c,c,
     %  outs,regimes,stats,ierr)
      write (*,10) outs(COLLML_OUT_CORE_SECOND,70),regimes(70),stats(70)
      call collml_predict_committed (COLLML_MODEL_LS12,m(1),g(1),v(1),
     %  a(20),c(1),c(1),0.5d0,out,regime,ierr)
      write (*,10) out(COLLML_OUT_M_DEBRIS),regime,ierr
      call collml_settings_init (COLLML_UNITS_SI,set,ierr)
      set(COLLML_SET_MIN_MASS) = 1d20
      call collml_resolve (set,q,p,0.5d0,hit,ierr)
      write (*,10) hit(COLLML_HIT_LARGEST + COLLML_BODY_VEL - 1),
     %  nint(hit(COLLML_HIT_TARGET)),nint(hit(COLLML_HIT_REGIME))
      write (*,10) hit(COLLML_HIT_ENERGY_LOSS),
     %  nint(hit(COLLML_HIT_COUNT)),ierr
      call collml_fragment (set,hit,5,pieces,count,ierr)
      write (*,10) pieces(COLLML_BODY_POS,5),count,ierr
      call collml_status_message (COLLML_BAD_MASS_RATIO,short)
      call collml_regime_name (COLLML_REGIME_EROSION,text)
      write (*,'(4a)') short,'|',text,'|'
      call collml_model_name (COLLML_MODEL_LS12,short)
      call collml_model_fingerprint (COLLML_MODEL_DEFAULT,text)
      write (*,'(2a)') short,text
      call collml_version (short)
      write (*,'(a)') short
  10  format (es26.17e3,2i4)
      end
