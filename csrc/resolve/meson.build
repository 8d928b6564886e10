sources += files('contact.c', 'fragments.c', 'remnants.c')
