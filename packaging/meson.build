import('pkgconfig').generate(
  libcollml.get_shared_lib(),
  description: 'Outcomes of planetary collisions, learned from SPH simulations',
  # With the run path, a program starts wherever the library is installed.
  libraries: '-Wl,-rpath,${libdir}',
  libraries_private: '-lm',
  variables: ['fortran_module=${includedir}/collml.f90'],
)

# On installing, Meson names a macOS library by its absolute path. A name relative to the run path
# lets the folder move, as on Linux.
rename = find_program('install_name_tool', required: false)
if is_macos and rename.found()
  meson.add_install_script(
    find_program('sh'),
    '-c',
    '"$0" -id "@rpath/$2" "$MESON_INSTALL_DESTDIR_PREFIX/$1/$2"',
    rename,
    get_option('libdir'),
    loader_name,
  )
endif

# Written here because Meson's cmake module needs CMake to be installed.
cmake_dir = get_option('libdir') / 'cmake/collml'
fs = import('fs')
cmake_values = {
  'VERSION': meson.project_version(),
  'LOADER_NAME': loader_name,
  'TO_INCLUDE': fs.relative_to(
    get_option('prefix') / get_option('includedir'),
    get_option('prefix') / cmake_dir,
  ),
}
foreach name : ['collml-config.cmake', 'collml-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: cmake_values,
    format: 'cmake@',
    install_dir: cmake_dir,
  )
endforeach
