cc = meson.get_compiler('c')
libm = cc.find_library('m', required: false)

public_header = files('include/collml.h')
includes = include_directories('include', '.')

# No implicit fused multiply-add: results must not depend on what the optimiser merges.
c_args = ['-ffp-contract=off', '-fno-math-errno', '-DCOLLML_BUILDING']

sources = []
subdir('physics')
subdir('models')
subdir('api')
subdir('training')

libcollml = both_libraries(
  'collml',
  sources,
  c_args: c_args + ['-DCOLLML_VERSION="@0@"'.format(meson.project_version())],
  include_directories: includes,
  dependencies: libm,
  gnu_symbol_visibility: 'hidden',
  soversion: abi_version,
  install: not get_option('python'),
)
