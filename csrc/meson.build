cc = meson.get_compiler('c')

public_header = files('include/collml.h')
install_subdir('include', install_dir: include_dir, strip_directory: true, install_tag: 'devel')

common = {
  'include_directories': include_directories('include', '.'),
  'dependencies': cc.find_library('m', required: false),
  'gnu_symbol_visibility': 'hidden',
}

# No implicit fused multiply-add: results must not depend on what the optimiser merges. No
# speculative division either: hosts may trap floating-point exceptions.
c_args = ['-ffp-contract=off', '-ftrapping-math', '-fno-math-errno', '-DCOLLML_BUILDING']

sources = []
parts = []
subdir('physics')
subdir('vector')
subdir('models')
subdir('emulator')
subdir('generated')
subdir('resolve')
subdir('api')
subdir('run')
subdir('config')
subdir('hosts')
subdir('bindings')
subdir('training')

libcollml = both_libraries(
  'collml',
  sources,
  c_args: c_args + ['-DCOLLML_VERSION="@0@"'.format(meson.project_version())],
  link_whole: parts,
  # Two builds in one process must each call their own model.
  link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions'),
  soversion: abi_version,
  install: not get_option('python'),
  kwargs: common,
)
