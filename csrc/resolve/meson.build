sources += files('cloud.c', 'contact.c', 'fragments.c', 'masses.c', 'motion.c', 'scatter.c', 'spins.c')
