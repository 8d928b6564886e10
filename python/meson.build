install_subdir(
  'collml',
  install_dir: python.get_install_dir(),
  exclude_directories: ['__pycache__'],
  install_tag: 'python-runtime',
)

custom_target(
  input: public_header + host_headers + training_headers,
  output: '_ffi.py',
  command: [python, files('build_ffi.py'), '@OUTPUT@', meson.project_source_root() / 'csrc',
            '@INPUT@', '--compiler', cc.cmd_array()],
  depends: libcollml.get_shared_lib(),
  install: true,
  install_dir: package / 'runtime',
)

python.extension_module(
  '_scalars',
  'extension/scalars.c',
  include_directories: common['include_directories'],
  c_args: cc.get_supported_arguments('-fno-plt'),
  limited_api: '3.11',
  install: true,
  subdir: 'collml/runtime',
)

# A wheel holds no symbolic links, so the linker's name and the loader's name are two copies.
foreach name : [linker_name, loader_name]
  custom_target(
    input: libcollml.get_shared_lib(),
    output: name,
    command: [python, '-c', 'import shutil, sys; shutil.copy(*sys.argv[1:])', '@INPUT@', '@OUTPUT@'],
    install: true,
    install_dir: package / 'lib',
  )
endforeach

# `collml compile` builds the library again from this copy of its source.
foreach folder : ['csrc', 'fortran', 'models', 'packaging']
  install_subdir('..' / folder, install_dir: package / 'source', install_tag: 'python-runtime')
endforeach
install_data('../meson.build', '../meson.options', install_dir: package / 'source')
