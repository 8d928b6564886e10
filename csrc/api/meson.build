sources += files(
  'answer.c',
  'general.c',
  'names.c',
  'predict.c',
  'registry.c',
  'resolve.c',
  'settings.c',
  '../generated/messages.c',
)
