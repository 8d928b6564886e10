c As table.c, in fixed form with no module.
      program table
      implicit none
      include 'collml.inc'
      double precision m,g,v,a,xi,sigma,out(COLLML_OUT_SIZE)
      integer ierr,model,regime
      character*20 name
      call getarg (1,name)
      call collml_model_from_name (name,model)
  10  read (*,*,end=20) m,g,v,a
      if (model.eq.COLLML_MODEL_DEFAULT) then
        call collml_predict (m,g,v,a,xi,sigma,ierr)
      else
        call collml_predict_with (model,m,g,v,a,0.3d0,0.3d0,out,regime,
     %    ierr)
        xi = out(COLLML_OUT_XI)
        sigma = out(COLLML_OUT_XI_SIGMA)
      end if
      write (*,'(2es26.17e3,i4)') xi,sigma,ierr
      goto 10
  20  end
