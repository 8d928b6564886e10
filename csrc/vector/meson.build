# A kernel is compiled for each vector unit; units.h chooses at run time.
vector_flags = {'portable': []}
if host_machine.cpu_family() == 'x86_64' and get_option('vector') != 'portable'
  vector_flags += {'avx2': ['-mavx2', '-mfma']}
  if get_option('vector') == 'avx512'
    vector_flags += {'avx512': ['-mavx512f', '-mfma']}
  endif
endif

foreach unit, flags : vector_flags
  c_args += '-DCOLLML_HAVE_' + unit.to_upper()
  parts += static_library(
    'gaussians_' + unit,
    'gaussians.c',
    c_args: c_args + flags + ['-DCOLLML_KERNEL=collml_gaussians_' + unit],
    kwargs: common,
  )
endforeach
sources += files('radial_basis.c')
