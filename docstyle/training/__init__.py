"""Fitting and scoring heading models. Fitting needs the `train` extra."""
