generated_models = files('default.c', 'valencia2019.c')
sources += generated_models
sources += custom_target(
  input: ['fingerprints.py', generated_models],
  output: 'fingerprints.c',
  depfile: 'fingerprints.d',
  command: [python, '@INPUT0@', '@OUTPUT@', '@DEPFILE@', generated_models],
)
