c As general.c, in fixed form with no module.
      program general
      implicit none
      include 'collml.inc'
      integer inputs(8),outputs(3),stats(70),ierr,i,k
      double precision row(8),values(8,70),results(3,70)
      character*20 input,output
      data inputs /COLLML_IN_ANGLE_DEG,COLLML_IN_M_TARGET,
     %  COLLML_IN_MASS_RATIO,COLLML_IN_V_RATIO,COLLML_IN_SPIN_TARGET,0,
     %  COLLML_IN_WATER_IMPACTOR,COLLML_IN_DRAW/
      data outputs /COLLML_OUT_WATER_SECOND,COLLML_OUT_XI,
     %  COLLML_OUT_REGIME/
      data row /0d0,0.1d0,0.5d0,2d0,0.1d0,30d0,0.2d0,0.25d0/
      input = 'tilt_target_deg'
      call collml_input_from_name (COLLML_MODEL_DEFAULT,input,inputs(6))
      do i = 1, 70
        row(1) = i
        do k = 1, 8
          values(k,i) = row(k)
        end do
      end do
      call collml_predict_general (COLLML_MODEL_DEFAULT,8,inputs,values,
     %  3,outputs,results,ierr)
      write (*,10) (results(k,1),k=1,3),ierr
      call collml_predict_general_batch (COLLML_MODEL_DEFAULT,70,8,
     %  inputs,values,3,outputs,results,stats,ierr)
      write (*,10) (results(k,70),k=1,3),stats(70)
      call collml_input_name (COLLML_MODEL_DEFAULT,inputs(6),input)
      call collml_output_name (outputs(1),output)
      write (*,'(2a)') input,output
  10  format (3es26.17e3,i4)
      end
