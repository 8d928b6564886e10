sources += files('laws.c')
training_headers = files('laws.h')
