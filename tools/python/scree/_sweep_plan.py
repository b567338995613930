"""From a sweep's arguments to its runs: values, their combinations, and the paths that they give."""

from __future__ import annotations

import itertools
import math
import os
import re
from decimal import Decimal
from typing import Any, Iterable, Iterator, Mapping, Sequence

import numpy as np

from ._errors import invalid
from ._program import Program

MOST_RUNS = 1_000_000
FILE_TYPES = ("geometry", "path", "graph")

_NUMBER = r"\s*([-+]?\d+(?:\.\d+)?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\w+)(?::0(\d\d?))?\}|[{}]")


def as_text(value: Any) -> str:
    """As it would be typed after --set."""
    if isinstance(value, (str, os.PathLike)):
        return os.fspath(value)
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, (int, float, np.number)):
        return str(value).replace("inf", ".inf").replace("nan", ".nan")
    if isinstance(value, (list, tuple, np.ndarray)):
        return "[" + ",".join(map(as_text, value)) + "]"
    raise invalid(f"a sweep takes numbers, texts, paths and lists of numbers, not {value!r:.60}")


def split_values(text: str) -> list[str]:
    """At the commas that are outside brackets and have no backslash before them."""
    items, depth = [""], 0
    for token in re.findall(r"\\,|.", text, re.DOTALL):
        depth += (token in "[(") - (token in "])" and depth > 0)
        if token == "," and depth == 0:
            items.append("")
        else:
            items[-1] += token[-1]
    return items


def _expand(name: str, text: str) -> list[str]:
    found = _RANGE.fullmatch(text)
    if found is None:
        return [text.strip()]
    # In decimal, so that steps of 0.1 reach 0.3 and end on 1.
    first, last, step = (Decimal(number or 1) for number in found.groups())
    if found[3] is None and "." in found[1] + found[2]:
        raise invalid(f"the range {text} of '{name}' needs a step, as in {text}:0.1")
    if step == 0 or (last - first) / step < 0:
        raise invalid(f"the range {text} of '{name}' is empty")
    count = int((last - first) / step) + 1
    if count > MOST_RUNS:
        raise invalid(f"the range {text} of '{name}' is past the limit of {MOST_RUNS} runs")
    return [format(first + i * step, "f") for i in range(count)]


def values_of(program: Program, name: str, values: Iterable[Any]) -> list[str]:
    """Each once. A text alone is a list as it is typed after --vary."""
    if name not in program.inputs:
        program.parse(name, "")  # Raises the library's own error, with its suggestion.
    if isinstance(values, str):
        texts = split_values(values)
        if program.inputs[name].type in ("int", "float", "vector"):
            texts = [each for text in texts for each in _expand(name, text)]
    else:
        texts = [as_text(value) for value in itertools.islice(values, MOST_RUNS + 1)]
    if not texts:
        raise invalid(f"'{name}' has no values to vary over")
    return list(dict.fromkeys(texts))


def combinations(values: Mapping[str, Sequence[str]]) -> Iterator[dict[str, str]]:
    if math.prod(map(len, values.values())) > MOST_RUNS:
        raise invalid(f"the sweep is past the limit of {MOST_RUNS} runs")
    return (dict(zip(values, each)) for each in itertools.product(*values.values()))


def _escaped(text: str) -> str:
    """Part of one file's name, with no folder or frame number in it. Other texts give other names."""
    def code(found: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in os.fsencode(found[0]))

    return re.sub(r"^\.|[^\w.,+-]", code, text) or "%"


class Template:
    """`[OUTPUT=]PATH`, where {name} and {name:04} stand for an input's value."""

    def __init__(self, text: str) -> None:
        named = re.match(r"(\w+)=", text)
        self.output = named[1] if named else ""
        self.path = text[named.end():] if named else text

    def fixed_folder(self) -> str:
        return os.path.dirname(re.split("[{#]", self.path)[0])

    def fill(self, values: Mapping[str, str]) -> str:
        def replace(found: re.Match[str]) -> str:
            name, width = found.groups()
            if found[0] in ("{{", "}}"):
                return found[0][0]
            if name is None:
                raise invalid(f"'{self.path}' has a stray brace: write {{name}}, {{name:04}}, or two for one")
            if name not in values:
                raise invalid(f"'{self.path}' has {{{name}}}, which is neither varied nor set")
            return _escaped(values[name]).zfill(int(width or 0))

        return _PLACEHOLDER.sub(replace, self.path)
