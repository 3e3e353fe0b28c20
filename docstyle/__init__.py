"""Recover the outline of Word documents, and write real Heading styles back."""

from importlib import import_module
from typing import TYPE_CHECKING

from docstyle.errors import DocstyleError

if TYPE_CHECKING:
    from docstyle.api import features, outline, restyle
    from docstyle.results import Change, Heading, NearMiss, Outline, Restyled

__all__ = ["Change", "DocstyleError", "Heading", "NearMiss", "Outline", "Restyled", "features", "outline", "restyle"]


def __getattr__(name: str) -> object:
    """Load on first use, so that a command imports only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'docstyle' has no attribute {name!r}")
    return getattr(import_module("docstyle.results" if name[0].isupper() else "docstyle.api"), name)
