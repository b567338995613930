"""Includes run one way, as docs/architecture.md draws them."""
import re
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Each line: folders that are one layer, and the layers right below it. It may include all that lies below.
LAYERS = """
core/platform:
core/base: core/platform
core/geometry core/curves core/matter core/mesh core/shape: core/base
core/field/build core/field/field.hpp core/field/field.cpp core/field/op.hpp: core/geometry
core/field/compile: core/field/build
core/field/run core/field: core/field/compile
core/spatial: core/field
core/physics: core/concave
core/sdf: core/spatial
core/fracture: core/spatial
core/concave: core/spatial
core/io: core/geometry
core/render: core/io core/spatial
core/node: core/field
nodes: core/node core/physics core/sdf core/fracture core/io
runtime/document: core/geometry
runtime/compile: runtime/document core/node
runtime/bake: runtime/compile core/physics core/sdf
runtime/exec: runtime/bake
runtime/analyze: runtime/exec
runtime/api: runtime/analyze nodes core/render
tools: runtime/api
"""
ROWS = [[side.split() for side in line.split(":")] for line in LAYERS.strip().splitlines()]
INCLUDE = re.compile(r'^#include "((?:core|nodes|runtime|tools|tests)/[^"]+)"', re.M)


def layer_of(path: str) -> int:
    matches = [(len(folder), row) for row, (folders, _) in enumerate(ROWS) for folder in folders
               if path == folder or path.startswith(folder + "/")]
    assert matches, f"{path} is in no layer: add its folder to LAYERS"
    return max(matches)[1]


def within_reach(layer: int) -> set[int]:
    return {layer}.union(*(within_reach(layer_of(below)) for below in ROWS[layer][1]))


def includes() -> Iterator[tuple[str, str]]:
    for top in ("core", "nodes", "runtime", "tools"):
        for path in sorted((ROOT / top).rglob("*.[ch]pp")):
            for header in INCLUDE.findall(path.read_text()):
                yield path.relative_to(ROOT).as_posix(), header


def runs_upwards(source: str, header: str) -> bool:
    return layer_of(header) not in within_reach(layer_of(source))


def test_no_include_runs_upwards() -> None:
    found = list(includes())
    assert len(found) > 500
    assert [f"{source} includes {header}" for source, header in found if runs_upwards(source, header)] == []


def test_an_include_that_runs_upwards_or_sideways_is_noticed() -> None:
    assert runs_upwards("core/geometry/array.cpp", "core/field/field.hpp")
    assert runs_upwards("core/io/write.cpp", "core/render/preview.hpp")
    assert runs_upwards("core/io/write.cpp", "core/physics/world.hpp")
    assert runs_upwards("runtime/exec/instance.cpp", "nodes/nodes.hpp")


def test_buffers_know_nothing_of_the_execution() -> None:
    own = {"core/base/buffer.hpp", "core/base/buffer.cpp", "core/base/pool.hpp"}
    assert not own & {source for source, header in includes() if header == "core/base/execution.hpp"}
