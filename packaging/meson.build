import('pkgconfig').generate(
  libcollml.get_shared_lib(),
  description: 'Outcomes of planetary collisions, learned from SPH simulations',
  libraries_private: '-lm',
  variables: ['fortran_module=${includedir}/collml.f90'],
)

# Written here because Meson's cmake module needs CMake to be installed.
cmake_dir = get_option('libdir') / 'cmake/collml'
fs = import('fs')
cmake_values = {
  'VERSION': meson.project_version(),
  'ABI_VERSION': abi_version,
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
