"""Tables and pictures for notebooks."""

from __future__ import annotations

import base64
import html
import tempfile
from pathlib import Path
from typing import Any, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from ._camera import write, write_options
from ._errors import Error
from ._library import Handle

_ROWS_AT_EACH_END = 4


def escaped(text: str) -> str:
    return html.escape(text).encode("utf-8", "replace").decode()


def _cell(value: Any) -> str:
    if np.ndim(value) > 0:
        return ", ".join(map(_cell, value))
    return f"{value:.4g}" if isinstance(value, (float, np.floating)) else escaped(str(value))


def table(title: str, heads: Iterable[str], rows: Iterable[Iterable[Any]], is_open: bool = True) -> str:
    lines = ["".join(f"<th>{escaped(head)}</th>" for head in heads),
             *("".join(f"<td>{_cell(value)}</td>" for value in row) for row in rows)]
    return (f"<details{' open' * is_open}><summary>{escaped(title)}</summary>"
            f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table></details>")


def columns(title: str, size: int, attributes: Mapping[str, NDArray[Any]]) -> str:
    arrays = dict(attributes)
    common = {name: array[0] for name, array in arrays.items() if size > 1 and np.all(array == array[0])}
    arrays = {name: array for name, array in arrays.items() if name not in common}
    shown = sorted({*range(size)[:_ROWS_AT_EACH_END], *range(size)[-_ROWS_AT_EACH_END:]})
    rows = [[index, *(array[index] for array in arrays.values())] for index in shown]
    if len(rows) < size:
        rows.insert(_ROWS_AT_EACH_END, ["…"] * (len(arrays) + 1))
    page = table(f"{title}: {size:,}", ["", *arrays], rows, is_open=title.endswith("point"))
    if common:
        page += table(f"{title}: the same for all", ["attribute", "value"], common.items(), is_open=False)
    return page


def picture(value: Handle) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "preview.png")
        try:
            write(value, path, write_options((480, 300)))
        except Error as error:
            return f"<pre>{escaped(str(error))}</pre>"
        data = base64.b64encode(path.read_bytes()).decode()
    return f'<img alt="Preview" src="data:image/png;base64,{data}">'
