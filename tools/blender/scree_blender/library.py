"""The graphs on offer: the add-on's own, the shipped tools, and the user's."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Mapping

import bpy  # type: ignore

from .engine import Problem, explain, scree
from .loading import PACKAGE

SUFFIXES = ".yaml", ".yml"
OWN = Path(__file__).with_name("graphs")
TOOLS = PACKAGE / "share/scree/graphs/tools"
# An input of this name followed by another's gets those of the other's objects that move.
MOVING = "moving_"


@dataclass(frozen=True)
class Graph:
    """`key` is a shipped graph's bare name, or a path, which may be relative to the user's folder."""

    key: str
    path: Path
    program: scree.Program

    @property
    def is_shipped(self) -> bool:
        return not self.key.endswith(SUFFIXES)

    @property
    def is_own(self) -> bool:
        return self.path.parent == OWN

    @property
    def is_animated(self) -> bool:
        return len(self.program.frames) > 1

    @property
    def inputs(self) -> list[scree.Parameter]:
        """Those that get controls."""
        inputs = self.program.inputs
        fed = {self.moving_input(name) for name in inputs}
        return [each for each in inputs.values() if each.name not in fed]

    def moving_input(self, name: str) -> str | None:
        pair = [self.program.inputs.get(each) for each in (name, MOVING + name)]
        return MOVING + name if all(each and each.type == "geometry" for each in pair) else None

    def outputs(self, *types: str) -> list[str]:
        return [each.name for each in self.program.outputs.values() if each.type in types and not each.field]


def label_of(name: str) -> str:
    return Path(name).stem.replace("_", " ").title()


def user_folder() -> Path | None:
    addon = bpy.context.preferences.addons.get(__package__)
    folder = addon.preferences.folder if addon else ""
    return Path(bpy.path.abspath(folder)) if folder else None


def graphs_in(folder: Path | None) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.suffix in SUFFIXES) if folder else []
    except OSError:
        return []


def sections(scene: Any) -> dict[str, list[str]]:
    """The keys of all graphs, under the menu's headings."""
    return {"In Place": [each.stem for each in graphs_in(OWN)],
            "Tools": [each.stem for each in graphs_in(TOOLS)],
            "Your Graphs": [*(each.name for each in graphs_in(user_folder())),
                            *(each.key for each in scene.scree.files)]}


def path_of(key: str) -> Path:
    if key.endswith(SUFFIXES):
        return (user_folder() or Path()) / str(bpy.path.abspath(key))
    own = OWN / f"{key}.yaml"
    return own if own.exists() else TOOLS / own.name


def compile_graph(key: str, fps: float | None = None, graphs: Mapping[str, str] | None = None) -> Graph:
    """The add-on's own simulations run at `fps`. Other graphs keep the rate that they were written for."""
    path, text = path_of(key), None
    if not path.is_file():
        raise Problem(f"The graph {path} is not there. Choose another, or check the folder in the add-on's "
                      "preferences")
    if fps is not None and path.parent == OWN:
        text = re.sub(r"\bfps: 24\b", f"fps: {fps!r}", path.read_text(encoding="utf-8"))
    return Graph(key, path, scree.Program(path, text=text, graphs=graphs))


# By key: the state of its file, and the graph or the reason why there is none.
_loaded: dict[str, tuple[object, Graph | str]] = {}


def load(key: str, afresh: bool = False) -> Graph | str:
    """Compiles it only if its file has changed."""
    path = path_of(key)
    try:
        stamp = path, path.stat().st_mtime_ns
    except OSError:
        stamp = path, 0
    if afresh or key not in _loaded or _loaded[key][0] != stamp:
        try:
            _loaded[key] = stamp, compile_graph(key)
        except (Problem, scree.Error) as error:
            _loaded[key] = stamp, explain(error)
    return _loaded[key][1]


def summary_of(graph: Graph) -> str:
    """The description, without the sentence on the command line that the shipped tools end with."""
    return re.sub(r"\s*Run it with --.*", "", " ".join(graph.program.description.split()))
