"""Recover the outline of Word documents, and write real Heading styles back."""

from importlib import import_module
from typing import TYPE_CHECKING

from docstyle.errors import DocstyleError

if TYPE_CHECKING:
    from docstyle.api import diff, features, outline, restyle
    from docstyle.line_roles.labelling import lines
    from docstyle.line_roles.results import Line, Lines
    from docstyle.results import Change, Heading, NearMiss, Outline, Restyled, Section
    from docstyle.versions.results import Diff, OtherChange, SectionChange, SectionPair, Span

__all__ = [
    "Change", "Diff", "DocstyleError", "Heading", "Line", "Lines", "NearMiss", "OtherChange", "Outline", "Restyled",
    "Section", "SectionChange", "SectionPair", "Span", "diff", "features", "lines", "outline", "restyle",
]  # fmt: skip


def __getattr__(name: str) -> object:
    """Load on first use, so that a command imports only what it needs."""
    modules = "results", "versions.results", "line_roles.results", "api", "line_roles.labelling"
    for module in modules if name in __all__ else ():
        if name in vars(loaded := import_module(f"docstyle.{module}")):
            return getattr(loaded, name)
    raise AttributeError(f"module 'docstyle' has no attribute {name!r}")
