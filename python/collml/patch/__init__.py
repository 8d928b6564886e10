"""Edits that connect a user's own copy of a Fortran integrator to the run layer."""
