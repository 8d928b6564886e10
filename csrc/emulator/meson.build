sources += files('emulator.c')
