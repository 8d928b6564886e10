sources += files('emulator.c', 'laws.c', 'paper.c')
training_headers = files('emulator.h', 'laws.h', 'paper.h')
