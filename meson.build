project(
  'collml',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.3',
  default_options: ['c_std=c99', 'buildtype=release', 'pkgconfig.relocatable=true', 'warning_level=3'],
)

abi_version = '0'

subdir('csrc')
subdir('fortran')

if get_option('python')
  subdir('python')
else
  install_headers(public_header + fortran_sources)
  subdir('packaging')
endif
