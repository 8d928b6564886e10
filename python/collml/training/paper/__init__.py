"""The recipes of Valencia et al. 2019."""
