c Every call of the run layer. The test builds this twice: as it is,
c and with the module in place of the include file.
      program run77
      implicit none
      include 'collml.inc'
      integer*8 run
      integer ierr,count,length,role,k,collisions,outside
      double precision a(8),b(8),body(COLLML_BODY_FIELDS),time,au
      double precision totals(COLLML_ENTRIES)
      character*20000 text
      character*12 name
      character*2 short
      data a /6d23,3.4d6,0d0,0d0,0d0,0d0,0d0,0d0/
      data b /3d23,2.7d6,3d6,5.2d6,0d0,-9d3,0d0,0d0/
c
      call collml_au_in (COLLML_UNITS_SI,au)
      call collml_run_create ('test ',6.6743d-11,5.9722d24,au,run,ierr)
      call collml_run_log_to (run,'log.jsonl  ',ierr)
      call collml_run_set_option (run,'dust','2',ierr)
      call collml_run_error (run,text)
      write (*,'(a,l1,1x,a)') 'refused ',ierr.eq.COLLML_BAD_OPTION,
     %  trim(text)
      call collml_run_set_option (run,'dust ','0.5 ',ierr)
      call collml_run_option_name (1,name)
      call collml_run_option (run,name,text,ierr)
      write (*,'(4a)') 'option ',trim(name),' ',trim(text)
      call collml_run_put (run,0d0,'target',COLLML_ROLE_ACTIVE,a,ierr)
      call collml_run_put (run,0d0,'runner',COLLML_ROLE_ACTIVE,b,ierr)
      body(1) = 0.25d0
      call collml_run_describe (run,'runner',COLLML_BODY_WATER,1,body,
     %  ierr)
      call collml_run_configure (run,'collml.in',0,text,ierr)
      call collml_run_start (run,0d0,ierr)
      call collml_run_collide (run,0d0,'target','runner',5,0,count,ierr)
      do k = 1, count
        call collml_run_product (run,k,name,role,COLLML_BODY_FIELDS,
     %    body,ierr)
        write (*,'(2a,2es25.17)') 'product ',name,
     %    body(COLLML_BODY_MASS),body(COLLML_BODY_WATER)
      end do
      call collml_run_event (run,text,length,ierr)
      write (*,'(2a)') 'event ',text(1:length)
      call collml_run_product (run,1,short,role,8,body,ierr)
      write (*,'(a,l1)') 'short ',ierr.eq.COLLML_BAD_SIZE
      call collml_run_ledger (run,COLLML_ACCOUNT_DUST,COLLML_ENTRIES,
     %  totals,ierr)
      write (*,'(a,es25.17)') 'dust ',totals(COLLML_ENTRY_MASS)
c
      call collml_run_put (run,7d0,'late',COLLML_ROLE_ACTIVE,a,ierr)
      call collml_run_state (run,text,length,ierr)
      call collml_run_log_to (run,' ',ierr)
      call collml_run_remove (run,7d0,'runner',COLLML_FATE_EJECTED,ierr)
      call collml_run_body_count (run,k)
      call collml_run_restore (run,text,ierr)
      call collml_run_save (run,'state',ierr)
      call collml_run_free (run)
      call collml_run_create ('test',6.6743d-11,5.9722d24,au,run,ierr)
      call collml_run_load (run,'state',ierr)
      call collml_run_body_count (run,count)
      call collml_run_counts (run,collisions,outside,ierr)
      call collml_run_time (run,time)
      write (*,'(a,2i2,f4.1)') 'restored ',count - k,collisions,time
      do k = 1, count
        call collml_run_body_name (run,k,name,ierr)
        call collml_run_body (run,name,COLLML_BODY_FIELDS,body,ierr)
        write (*,'(2a,es25.17)') 'body ',name,body(COLLML_BODY_CORE)
      end do
      call collml_run_free (run)
      end
