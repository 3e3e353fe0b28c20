"""Trained models: running them, and the file format that holds them."""
