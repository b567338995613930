"""The list of graphs, and the controls that are made from their inputs."""

import math
import os
import re
import tomllib
from pathlib import Path

import bpy
import pytest

import scree_blender
from scenes import bounds, box, choose, near, outcome, run, select

ALL_TYPES = """
inputs:
  count: {type: int, default: 3, min: 1, max: 9, description: How many.}
  gap: {type: float, default: 0.5, min: 0.1}
  limit: {type: float, default: .inf}
  twice: {type: float, default: $gap * 2}
  closed: {type: bool, default: true}
  style: {type: string, default: oak, choices: [ash, oak]}
  name: {type: string, default: Fence}
  offset: {type: vector, default: [1, 2, 3]}
  tint: {type: color, default: [1, 0.5, 0]}
  turn: {type: rotation, default: [0, 0, 90]}
  place: {type: transform}
outputs:
  geometry: {type: transform_geometry, geometry: {type: box_mesh}, transform: $place}
  numbers: vec($count, $gap, $twice)
  unlimited: $limit == .inf
  is_closed: $closed
  text: $style + $name
  turned: $turn * $offset
  color: $tint
"""


def test_controls_have_the_inputs_types_limits_and_defaults(graph):
    properties = graph(ALL_TYPES).bl_rna.properties
    count = properties["count"]
    assert (count.type, count.default, count.hard_min, count.hard_max) == ("INT", 3, 1, 9)
    assert count.description == "How many" and properties["style"].enum_items.keys() == ["ash", "oak"]
    assert [properties[name].subtype for name in ("tint", "turn")] == ["COLOR", "EULER"]
    run()
    values = outcome().values
    assert [*values["numbers"], *values["turned"]] == near([3, 0.5, 1, -2, 1, 3], 1e-5)
    assert values["color"].tolist() == [1, 0.5, 0]
    assert (values["unlimited"], values["is_closed"], values["text"]) == (True, True, "oakFence")


def test_the_graph_gets_what_the_controls_hold(graph):
    inputs = graph(ALL_TYPES)
    inputs.count, inputs.gap, inputs.closed, inputs.style, inputs.turn = 99, 0, False, "ash", (math.pi, 0, 0)
    inputs.place.translation, inputs.place.scale = (5, 0, 0), (2, 2, 2)
    made, = run()
    values = outcome().values
    assert [*values["numbers"], *values["turned"]] == near([9, 0.1, 0.2, 1, -2, -3], 1e-5)
    assert (values["is_closed"], values["text"]) == (False, "ashFence")
    assert bounds(made) == near([4, -1, -1, 6, 1, 1], 1e-6)
    inputs.scree_set_twice, inputs.twice = True, 7
    run()
    assert outcome().values["numbers"][2] == 7
    bpy.ops.scree.reset()
    assert (inputs.count, inputs.style, inputs.place.scale.x) == (3, "oak", 1)


def test_values_stay_through_saving_switching_and_edits_of_the_graph(graph, tmp_path):
    choose("shatter", count=7).mesh.object = box("vase")
    inputs = graph(ALL_TYPES)
    inputs.count, inputs.style = 5, "ash"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "kept.blend"))
    bpy.ops.preferences.addon_disable(module="scree_blender")
    assert not [name for name in bpy.types.Scene.bl_rna.properties.keys() if name.startswith("scree")]
    bpy.ops.preferences.addon_enable(module="scree_blender")
    path = tmp_path / "mine.yaml"
    path.write_text(path.read_text().replace("[ash, oak]", "[elm, oak, ash]").replace("max: 9", "max: 20"))
    os.utime(path, (0, 1))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "kept.blend"))
    inputs = bpy.context.scene.scree.inputs
    assert (inputs.count, inputs.style, inputs.bl_rna.properties["count"].hard_max) == (5, "ash", 20)
    assert choose("shatter").count == 7 and choose("shatter").mesh.object.name == "vase"


def test_a_graph_beside_the_blend_file_moves_with_it(graph, tmp_path):
    (tmp_path / "old").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "old/shot.blend"))
    graph("inputs: {n: {type: int, default: 1}}\noutputs: {double: 2 * $n}", "old/mine.yaml").n = 4
    bpy.ops.wm.save_mainfile()
    (tmp_path / "old").rename(tmp_path / "new")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "new/shot.blend"))
    run()
    assert outcome().values == {"double": 8}


def test_the_menu_lists_the_tools_and_the_users_folder(tmp_path):
    from scree_blender import library
    (tmp_path / "my_wall.yaml").write_text("scree: 1\noutputs: {answer: 42}")
    bpy.context.preferences.addons["scree_blender"].preferences.folder = str(tmp_path)
    shipped = {each.stem for each in (Path(__file__).parents[2] / "graphs/tools").glob("*.yaml")}
    listed = library.sections(bpy.context.scene)
    assert set(listed["Tools"]) == shipped and listed["Your Graphs"] == ["my_wall.yaml"]
    for key in sum(listed.values(), []):
        bpy.ops.scree.choose(graph=key)
        assert bpy.context.scene.scree.inputs is not None
    run()
    assert outcome().values == {"answer": 42}


def test_each_source_takes_its_objects(graph, tmp_path):
    boxes = [box(f"box{i}", (2 ** i, 0, 0)) for i in range(5)]
    kit = bpy.data.collections.new("kit")
    for each in boxes[2:4]:
        kit.objects.link(each)
    boxes[4].hide_set(True)
    select(*boxes[:2])
    bpy.context.view_layer.objects.active = boxes[1]
    (tmp_path / "triangle.obj").write_text("v 0 0 0\nv 24 0 0\nv 0 1 0\nf 1 2 3\n")
    inputs = graph("""
inputs: {first: {type: geometry}, second: {type: geometry, default: empty}}
nodes:
  a: {type: statistic, geometry: $first, value: position.x / 8}
  b: {type: statistic, geometry: $second, value: position.x / 8}
outputs: {first_sum: $a.sum, second_sum: $b.sum}
""")
    second = inputs.second
    second.object, second.collection, second.file = boxes[4], kit, str(tmp_path / "triangle.obj")
    for source, sums in {"ACTIVE": [1, 2], "OTHERS": [3, 12], "OBJECT": [3, 16], "COLLECTION": [3, 12],
                         "FILE": [3, 3], "DEFAULT": [3, 0]}.items():
        second.source = source
        run()
        assert list(outcome().values.values()) == sums


def test_the_manuals_graph_and_script_work(graph):
    page = (Path(__file__).parents[2] / "docs/blender.md").read_text()
    first, second = box("Urn", (3, 0, 0)), box("Vase", (5, 0, 0))
    select(first, second)
    graph(re.search(r"```yaml\nscree: 1\n(.*?)```", page, re.DOTALL)[1]).gap = 2
    assert run() == [] and (first.location[:], second.location[:]) == ((0, 0, 0), (0, 0, 2))
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    assert outcome().values["volume"] == pytest.approx(1, abs=0.01) and not second.visible_get()


def test_the_zip_is_also_an_extension():
    folder = Path(scree_blender.__file__).parent
    manifest = tomllib.loads((folder / "blender_manifest.toml").read_text())
    from scree_blender import scree
    assert manifest["version"] == scree.__version__ == ".".join(map(str, scree_blender.bl_info["version"]))
    assert manifest["id"] == folder.name and len(manifest["tagline"]) <= 64
    # An extension lies in a package of Blender's, so no name of its own can be imported.
    for path in folder.glob("*.py"):
        assert not re.search(r"^(from|import) scree", path.read_text(), re.MULTILINE), path


@pytest.mark.parametrize("removed", [
    r"\bbgl\b", r"face_maps", r"calc_normals\(", r"bpy\.ops\.\w+\.\w+\(\{", r"\.(crease|bevel_weight)\b",
    r"use_auto_smooth|auto_smooth_angle|calc_normals_split",
    r"tree\.inputs|\"Emission\"|action\.fcurves|blend_method"])
def test_what_blender_4_removed_is_used_only_behind_a_check_of_the_version(removed):
    for path in Path(scree_blender.__file__).parent.glob("*.py"):
        lines = path.read_text().splitlines()
        for i, line in enumerate(lines):
            if re.search(removed, line):
                assert "bpy.app.version < (4, " in lines[i - 1] + line, f"{path.name}:{i + 1}"
