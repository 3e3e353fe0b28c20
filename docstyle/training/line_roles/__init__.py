"""Fitting and scoring line models."""
