sources += files('emulator.c')
foreach unit, flags : vector_flags
  parts += static_library(
    'emulator_' + unit,
    'kernels.c',
    c_args: c_args + flags + ['-DCOLLML_KERNELS=collml_emulator_' + unit],
    implicit_include_directories: false,  # or features.h would hide the C library's
    kwargs: common,
  )
endforeach
