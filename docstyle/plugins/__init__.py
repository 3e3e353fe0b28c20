"""docstyle outside the terminal: the review page and the plugins. All inference stays in the library."""
