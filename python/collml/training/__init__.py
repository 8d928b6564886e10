"""Recipes that turn SPH runs into fitted models."""
