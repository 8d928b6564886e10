"""The `default` recipe: a large ensemble, distilled into three small members."""
