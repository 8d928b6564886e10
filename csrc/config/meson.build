sources += files('configure.c', 'lines.c')
