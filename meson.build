project(
  'collml',
  'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.3',
  default_options: ['c_std=c99', 'buildtype=release', 'pkgconfig.relocatable=true', 'warning_level=3'],
)

abi_version = '0'
is_macos = host_machine.system() == 'darwin'
linker_name = is_macos ? 'libcollml.dylib' : 'libcollml.so'
loader_name = (is_macos ? 'libcollml.@0@.dylib' : 'libcollml.so.@0@').format(abi_version)

python = import('python').find_installation(pure: false)
package = python.get_install_dir() / 'collml'
include_dir = get_option('python') ? package / 'include' : get_option('includedir')

subdir('csrc')
subdir('fortran')

if get_option('python')
  subdir('python')
else
  subdir('packaging')
endif
