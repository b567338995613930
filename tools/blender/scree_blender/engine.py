"""The package `scree`, which the zip holds as a subpackage, and its messages in Blender's terms."""

from __future__ import annotations

import re
from pathlib import PurePath
from typing import TYPE_CHECKING

from .loading import import_scree

if TYPE_CHECKING:
    import scree
else:
    scree = import_scree()

__all__ = ["Problem", "describe", "explain", "scree"]


class Problem(Exception):
    """Something that the user can put right. The text says how."""


def describe(diagnostic: scree.Diagnostic, with_place: bool = True) -> str:
    """Without the excerpt of the source, whose marks need a font of fixed width."""
    place = f"{PurePath(diagnostic.file).name}:{diagnostic.line}: " if with_place and diagnostic.line else ""
    message = diagnostic.message if with_place else re.sub(r"^in '[^']*' \(\w+\), frame -?\d+: ", "",
                                                           diagnostic.message)
    return place + message + (f"\nHint: {diagnostic.hint}" if diagnostic.hint else "")


def explain(error: Problem | scree.Error) -> str:
    if isinstance(error, scree.Error) and error.diagnostics:
        return "\n".join(map(describe, error.diagnostics))
    return str(error)
