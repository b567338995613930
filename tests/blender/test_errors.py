"""Each fault gives a clear message, and leaves the scene as it was."""

import bpy
import pytest

from scenes import animate, box, choose, go_to, refused, run, select, sheet, snapshot


def test_nothing_selected():
    box("crate")
    select()
    refused("Objects takes the selection, and nothing is selected")


@pytest.mark.parametrize("tool, label", [("settle", "Objects"), ("shatter", "Mesh")])
def test_an_object_of_the_wrong_type(tool, label):
    bpy.ops.object.camera_add()
    choose(tool)
    refused(f"{label} needs objects with faces", "the camera 'Camera' has none")


def test_a_sheet_is_the_wrong_shape_to_shatter():
    sheet("pane")
    choose("shatter")
    refused("shatter.yaml:", "no inside", "Hint:")


def test_a_scale_of_zero():
    box("crate", scale=(1, 0, 1))
    refused("'crate' has a scale of zero")


def test_a_vertex_that_is_not_a_number():
    box("crate").data.vertices[0].co.x = float("nan")
    refused("'crate'", "not a finite number")


def test_a_graph_that_does_not_compile(graph):
    assert graph("outputs:\n  geometry: {type: box_mesh, size: {type: sphere_mesh}}") is None
    refused("mine.yaml:3:", "geometry", "vector")


def test_a_graph_that_is_gone(graph, tmp_path):
    graph("outputs: {answer: 1}")
    (tmp_path / "mine.yaml").unlink()
    refused("mine.yaml is not there")


@pytest.mark.parametrize("kind, words", [("sdf", "a value of the type sdf"), ("path", "Choose a file")])
def test_an_input_that_has_no_value(graph, kind, words):
    graph(f"inputs: {{volume: {{type: {kind}}}}}\noutputs: {{answer: 1}}")
    refused("Volume has no default", words)


def test_an_output_that_blender_cannot_show(graph):
    graph("outputs: {shape: {type: box_shape}}")
    refused("mine.yaml has no output that Blender can show")


def test_a_file_that_is_missing(tmp_path):
    source = choose("shatter").mesh
    source.source, source.file = "FILE", str(tmp_path / "gone.obj")
    refused("gone.obj")
    source.file = ""
    refused("Mesh takes a file, and none is chosen")


def test_an_error_midway_through_a_bake(graph):
    crate = box("crate")
    animate(crate, "location", {1: (0, 0, 0), 9: (1, 0, 0)})
    go_to(3)
    crate.location.z = 5
    bpy.context.scene.frame_end = 9
    graph("""frames: {end: 9}
inputs: {objects: {type: geometry, pieces: true}}
nodes: {far: {type: sample_index, geometry: $objects, value: position, index: frame // 5}}
outputs: {geometry: {type: set_attributes, geometry: $objects, values: {position: $far + time}}}
""")
    refused("mine.yaml:4:", "index")


def test_a_result_that_is_not_finite(graph):
    graph("outputs: {geometry: {type: set_attributes, geometry: {type: box_mesh}, values: {position: .inf}}}")
    refused("finite")


def test_a_collider_whose_vertices_change_in_number():
    growing, _ = box("growing"), box("crate", (0, 0, 3))
    animate(growing.modifiers.new("Array", "ARRAY"), "count", {1: 1, 4: 1, 5: 2})
    choose("simulate_bodies")
    refused("'growing' has another number of vertices on frame 5", "turn off Animated")


@pytest.mark.parametrize("reason", ["keyframes", "constraints", "rigid bodies", "bake"])
def test_the_others_go_back_when_one_object_cannot_be_moved(reason):
    first, last = box("a", (0, 0, 3)), box("z", (3, 0, 3))
    if reason == "keyframes":
        last.keyframe_insert("location")
    elif reason == "constraints":
        last.constraints.new("LIMIT_LOCATION")
    elif reason == "rigid bodies":
        bpy.ops.rigidbody.object_add()
    else:
        choose("simulate_bodies")
        run(frames=3)
    select(first, last)
    choose("settle")
    refused("'z'", reason)


def test_a_linked_object_is_refused_and_the_new_pieces_go(tmp_path):
    path = str(tmp_path / "library.blend")
    bpy.data.libraries.write(path, {box("statue")})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(path, link=True) as (_, linked):
        linked.objects = ["statue"]
    bpy.context.collection.objects.link(linked.objects[0])
    select(linked.objects[0])
    inputs = choose("shatter", count=4)
    refused("'statue' is linked from another file", "turn off Replace")
    inputs.mesh.replace = False
    assert len(run()) >= 4


def test_a_ground_with_too_many_instances(monkeypatch):
    monkeypatch.setattr("scree_blender.sources.MOST_INSTANCED_POINTS", 500)
    lawn, blade = sheet("lawn", scale=(9, 9, 1)), box("blade", scale=(0.1, 0.1, 0.1))
    blade.parent, lawn.instance_type = lawn, "VERTS"
    box("crate", (0, 0, 2))
    refused("'lawn' has 1,089 vertices", "Turn off Instances for Ground")
    choose("settle").ground.instances = False
    assert run() == []


def test_edit_mode():
    box("crate")
    bpy.ops.object.mode_set(mode="EDIT")
    refused("Scree works in Object Mode")


@pytest.mark.parametrize("key", ["simulate_bodies", "simulate_cloth", "shatter"])
def test_stopping_at_any_point_of_reading_or_writing_changes_nothing(key):
    from scree_blender.job import Job
    first, second = box("first", (0, 0, 3)), box("second", (3, 0, 3))
    animate(first, "location", {1: (0, 0, 3), 9: (1, 0, 3)})
    second.constraints.new("LIMIT_LOCATION")
    select(first, second)
    bpy.context.scene.frame_end = 3
    go_to(2)
    choose(key, **({"count": 3} if key == "shatter" else {}))
    before, stops = snapshot(), 0
    while True:
        steps = Job(bpy.context).steps
        texts = (each.text for each in steps if each.text.startswith(("Reading", "Writing")))
        reached = [next(texts, None) for _ in range(stops + 1)][-1]
        steps.close()
        if reached is None:
            break
        assert snapshot() == before, reached
        stops += 1
    assert stops >= 5 and snapshot() != before
