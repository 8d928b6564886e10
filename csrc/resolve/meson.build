sources += files('contact.c', 'fragments.c', 'masses.c', 'motion.c', 'scatter.c', 'spins.c')
sources += files('../api/radius.c', '../api/resolve_simple.c')
