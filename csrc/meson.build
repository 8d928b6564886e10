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
c_args = ['-ffp-contract=off', '-fno-math-errno', '-DCOLLML_BUILDING']
# Older clang cannot do that on Arm, whose processors mostly have no traps.
if cc.has_multi_arguments('-Werror', '-ftrapping-math')
  c_args += '-ftrapping-math'
endif
c_args += cc.get_supported_arguments('-Wno-pass-failed')  # a request to unroll is only a hint

if is_macos
  link_args = ['-Wl,-install_name,@rpath/' + loader_name]
else
  # Two builds in one process must each call their own model, as they always do on macOS.
  link_args = cc.get_supported_link_arguments('-Wl,-Bsymbolic')
endif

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
  link_args: link_args,
  soversion: abi_version,
  install: not get_option('python'),
  kwargs: common,
)
