sources += files(
  'bodies.c', 'collide.c', 'handle.c', 'ledger.c', 'log.c', 'members.c', 'options.c', 'probe.c',
  'records.c', 'search.c', 'start.c', 'state.c', 'state_file.c', 'text.c',
)
