install_subdir(
  '.',
  install_dir: include_dir,
  strip_directory: true,
  exclude_files: 'meson.build',
  exclude_directories: 'module',
  install_tag: 'devel',
)

# Users compile one file, which is these parts in order, after the constants of the C headers.
custom_target(
  input: files('module/predict.f90', 'module/resolve.f90', 'module/run.f90'),
  output: ['collml.f90', 'collml.inc'],
  command: [python, files('module/assemble.py'), public_header, '@OUTPUT@', '@INPUT@'],
  depend_files: 'module/layouts.inc',
  depends: libcollml.get_shared_lib(),  # which changes whenever a header does
  install: true,
  install_dir: include_dir,
  install_tag: 'devel',
)
