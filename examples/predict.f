c gfortran predict.f $(collml config --libs)
      program demo
      implicit none
      double precision v(3),angle(3),xi,sigma
      integer i,ierr
      data v /1.1d0,2.0d0,3.5d0/, angle /20d0,60d0,10d0/
      do i = 1, 3
        call collml_predict (0.1d0,0.5d0,v(i),angle(i),xi,sigma,ierr)
        if (ierr.lt.0) stop 1
        write (*,10) v(i),nint(angle(i)),xi,sigma
      end do
  10  format (f3.1,' v_esc at ',i2,' deg: xi = ',f6.3,' +- ',f5.3)
      end
