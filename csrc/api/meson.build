sources += files(
  'answer.c',
  'general.c',
  'names.c',
  'predict.c',
  'radius.c',
  'registry.c',
  'resolve.c',
  'resolve_simple.c',
  'settings.c',
  '../generated/messages.c',
)
