sources += files(
  'borrowed_model.c', 'rebound/attach.c', 'rebound/identity.c', 'rebound/impacts.c',
  'rebound/names.c', 'rebound/step.c', 'rebound/wrap.c',
)
host_headers = files('../include/collml/rebound.h')
