sources += files('contact.c', 'fragments.c', 'masses.c', 'motion.c', 'scatter.c', 'spins.c')
