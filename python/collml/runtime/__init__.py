"""Bindings to the compiled library. NumPy is imported only when arrays are used."""
