# Builds a patched Swiftest's program, bin/swiftest, with gfortran and NetCDF alone. Swiftest's own
# build also needs SHTOOLS, FFTW and LAPACK, which serve only a central body with spherical harmonics.

ifeq ($(shell command -v nf-config),)
$(error NetCDF's Fortran library is missing: apt install libnetcdff-dev, or conda install netcdf-fortran)
endif

FC = gfortran
FFLAGS = -O2 -fopenmp
COLLML = $(shell collml config --cflags --libs)

objects := build/collml
adapter := $(patsubst -I%,%,$(filter -I%,$(COLLML)))
compile := $(FC) $(FFLAGS) -cpp -DQUADPREC -ffree-line-length-none -J$(objects) -I$(adapter) \
  $(shell nf-config --fflags)

# Each module needs some of those before it. Everything else needs only modules.
modules := shtools globals_module operator_module lambda_function_module base_module \
  netcdf_io_module encounter_module collision_module walltime_module io_progress_bar_module \
  solver_module swiftest_module whm_module helio_module rmvs_module symba_module fraggle_module \
  shgrav_module tides_module collml_host collml_swiftest
sources := $(filter-out src/coarray/% src/bindings/% src/user/% %_coarray.f90,$(wildcard src/*/*.f90))
others := $(filter-out $(modules),$(basename $(notdir $(sources))))
object = $(1:%=$(objects)/%.o)

vpath %.f90 $(objects) $(dir $(sources)) $(adapter)

bin/swiftest: $(call object,$(modules) $(others))
	mkdir -p bin
	$(FC) $(FFLAGS) $^ $(shell nf-config --flibs) $(COLLML) -o $@

earlier :=
$(foreach name,$(call object,$(modules)),$(eval $(name): $(earlier))$(eval earlier := $(name)))
$(call object,$(others)): $(earlier)

$(objects)/%.o: %.f90 | $(objects)
	$(compile) -c $< -o $@

$(objects)/globals_module.f90: src/globals/globals_module.f90.in | $(objects)
	sed 's/$${SKBUILD_PROJECT_VERSION_FULL}/with collml/' $< > $@

$(objects)/shtools.f90: | $(objects)
	printf '%s\n' 'module shtools' 'contains' \
	  'subroutine PlmBar(p, lmax, z)' 'real(8) :: p(:), z' \
	  'error stop "spherical harmonics need the full build of Swiftest, with SHTOOLS"' 'end' \
	  'pure integer function PlmIndex(l, m)' 'intent(in) :: l, m' 'PlmIndex = l*(l + 1)/2 + m + 1' 'end' \
	  'end' > $@

$(call object,shtools globals_module): $(objects)/%.o: $(objects)/%.f90
	$(compile) -c $< -o $@

$(objects):
	mkdir -p $@
