"""Scores, cross-validation, maps and the choice of new runs."""
