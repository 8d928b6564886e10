"""From a model bundle to generated C and a compiled library."""
