"""Meshes that a graph breaks, deforms or makes."""

import bpy
import numpy as np
import pytest

from scenes import adopt, bounds, box, choose, empty, near, outcome, run, select, sheet, snapshot, vertices
from scenes import volume


def painted_box():
    """Mirrored and parented. Its UVs, colors and weights are linear in its own coordinates, so each can be
    worked out at any new vertex. Its top is red, and the rest is gray."""
    made = box("block", (1, 2, 3), (2, -1, 1.5), (0.3, 0.2, 0.1))
    adopt(empty("set", (5, 0, 0), (1, 2, 3)), made)
    mesh = made.data
    for name in "gray", "red":
        mesh.materials.append(bpy.data.materials.new(name))
    for face in mesh.polygons:
        face.material_index = int(face.normal.z > 0.5)
    places = np.array([mesh.vertices[each.vertex_index].co for each in mesh.loops]) + 0.5
    mesh.uv_layers[0].name = "Main Map"
    mesh.uv_layers[0].data.foreach_set("uv", places[:, :2].ravel())
    mesh.uv_layers.new(name="Lightmap").data.foreach_set("uv", places[:, 1:].ravel())
    mesh.color_attributes.new("Dirt", "FLOAT_COLOR", "CORNER").data.foreach_set(
        "color", places[:, [0, 1, 2, 0]].ravel())
    group = made.vertex_groups.new(name="high up")
    for vertex in mesh.vertices:
        group.add([vertex.index], vertex.co.z + 0.5, "REPLACE")
    select(made)
    return made


@pytest.mark.parametrize("material", ["stone", "glass", "wood"])
def test_shatter_keeps_the_volume_the_materials_and_the_layers(material):
    block = painted_box()
    choose("shatter", count=20, material=material)
    pieces = run()
    assert len(pieces) == outcome().values["count"] > 5
    assert min(map(volume, pieces)) > 0 and sum(map(volume, pieces)) == pytest.approx(3, rel=0.01)
    assert bounds(*pieces) == near(bounds(block), 1e-4)
    assert not block.visible_get() and block.hide_render
    outer_area = 0
    for piece in pieces:
        mesh, into_block = piece.data, block.matrix_world.inverted() @ piece.matrix_world
        assert piece.parent == block.parent and piece.name.startswith("block")
        assert mesh.uv_layers.keys() == ["Main Map", "Lightmap"] and mesh.uv_layers[0].active_render
        for face in mesh.polygons:
            shown = mesh.materials[face.material_index].name
            if mesh.attributes["inside"].data[face.index].value:
                assert shown == "inside" or (material == "glass" and shown in ("gray", "red"))
                continue
            outer_area += face.area
            assert shown == ("red" if (into_block @ face.center).z > 0.49999 else "gray")
            for corner in face.loop_indices:
                vertex = mesh.vertices[mesh.loops[corner].vertex_index]
                place = np.array(into_block @ vertex.co) + 0.5
                assert mesh.uv_layers[0].data[corner].uv[:] == near(place[:2], 1e-3)
                assert mesh.uv_layers[1].data[corner].uv[:] == near(place[1:], 1e-3)
                assert mesh.color_attributes["Dirt"].data[corner].color[:] == near(place[[0, 1, 2, 0]], 1e-3)
                assert sum(each.weight for each in vertex.groups) == pytest.approx(place[2], abs=1e-3)
    assert outer_area == pytest.approx(2 * (2 * 1 + 2 * 1.5 + 1 * 1.5), rel=1e-3)


def test_the_pieces_of_a_smooth_ball_show_no_cracks():
    bpy.ops.mesh.primitive_uv_sphere_add(segments=24, ring_count=12)
    bpy.ops.object.shade_smooth()
    choose("shatter", count=8)
    for piece in run():
        mesh = piece.data
        mesh.calc_normals_split()
        outer = [mesh.loops[corner] for face in mesh.polygons for corner in face.loop_indices
                 if not mesh.attributes["inside"].data[face.index].value]
        for corner in outer:
            assert corner.normal.angle(piece.matrix_world @ mesh.vertices[corner.vertex_index].co) < 0.04


def test_a_material_of_the_objects_own_wins_over_that_of_its_mesh():
    block = box("block")
    block.data.materials.append(bpy.data.materials.new("of the mesh"))
    block.material_slots[0].link = "OBJECT"
    block.material_slots[0].material = bpy.data.materials.new("of the object")
    choose("shatter", count=4)
    assert {each.name for piece in run() for each in piece.data.materials} == {"of the object", "inside"}


def test_removing_a_result_works_after_saving(tmp_path):
    painted_box()
    choose("shatter", count=5)
    before = snapshot()
    run()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "broken.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "broken.blend"))
    bpy.ops.scree.remove_result()
    assert {**snapshot(), "materials": 0} == {**before, "materials": 0}


def test_drape_lays_a_new_sheet_over_the_selection():
    table = box("table", (4, 0, 0.5), (-1, 1, 1))
    choose("drape", resolution=16, cover=0.4)
    cloth, = run()
    points = vertices(cloth)
    on_top = (np.abs(points[:, :2] - [4, 0]) < 0.3).all(axis=1)
    assert on_top.sum() > 9 and points[on_top, 2] == near(1.03, 0.04) and points[:, 2].min() < 0.75
    uvs = np.array([each.uv for each in cloth.data.uv_layers[0].data])
    assert [uvs.min(), uvs.max()] == near([0, 1], 1e-6) and table.visible_get()
    assert cloth.data.color_attributes[0].data[0].color[:] == near([0.55, 0.08, 0.07, 1], 1e-6)
    assert any(each.type == "ATTRIBUTE" for each in cloth.data.materials[0].node_tree.nodes)


def draped(cloth):
    table = box("table", (0, 0, 0.5))
    select(table, cloth)
    choose("drape").cloth.object = cloth


def hangs(cloth):
    points = vertices(cloth)
    middle = points[np.linalg.norm(points[:, :2], axis=1).argmin()]
    return 1 < middle[2] < 1.08 and points[:, 2].min() < 0.75


def test_drape_deforms_the_users_own_cloth_and_not_its_twin():
    cloth = sheet("cloth", (0, 0, 1.2), (-1.8, 1.8, 1), cuts=14)
    twin = bpy.data.objects.new("twin", cloth.data)
    draped(cloth)
    assert run() == []
    assert hangs(cloth) and cloth.scale.x == pytest.approx(-1.8) and len(cloth.data.polygons) == 14 * 14
    assert twin.data.shape_keys is None
    bpy.ops.scree.remove_result()
    assert bounds(cloth) == near([-0.9, -0.9, 1.2, 0.9, 0.9, 1.2], 1e-6)


def test_a_cloth_with_modifiers_gets_a_stand_in_with_its_pivot_quads_and_uvs():
    cloth = sheet("cloth", (0, 0, 1.2), (-1.8, 1.8, 1), (0, 0, 0.2), cuts=7)
    adopt(empty("set", (1, 1, 1)), cloth)
    cloth.modifiers.new("Finer", "SUBSURF").subdivision_type = "SIMPLE"
    cloth.data.materials.append(bpy.data.materials.new("linen"))
    given = cloth.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    corners = [(each.vertex_index, uv.uv[:]) for each, uv in zip(given.loops, given.uv_layers[0].data)]
    draped(cloth)
    made, = run()
    assert hangs(made) and not cloth.visible_get() and made.data.materials[0].name == "linen"
    assert made.parent == cloth.parent and np.array(made.matrix_basis) == near(cloth.matrix_basis, 1e-5)
    assert [(each.vertex_index, uv.uv[:]) for each, uv in zip(made.data.loops, made.data.uv_layers[0].data)
            ] == corners


def test_without_its_modifiers_a_cloth_is_deformed_beneath_them():
    cloth = sheet("cloth", (0, 0, 1.2), (1.8, 1.8, 1), cuts=14)
    cloth.modifiers.new("Thick", "SOLIDIFY")
    draped(cloth)
    bpy.context.scene.scree.inputs.cloth.modifiers = False
    assert run() == [] and hangs(cloth) and len(vertices(cloth)) == 2 * 15 * 15


def test_a_graph_that_edits_several_meshes_gives_each_back_by_itself(graph):
    low, high, far = box("low"), box("high", (0, 0, 3), (1, 1, -1)), box("far", (9, 0, 0))
    far.data.vertices.add(1)
    select(low, high, far)
    graph("""
inputs: {mesh: {type: geometry}}
nodes:
  raised: {type: set_attributes, geometry: $mesh, selection: position.z > 2, values: {position: position + 1}}
outputs:
  geometry: {type: set_material, geometry: $raised, selection: length(position) < 1, name: gold, metallic: 1}
""")
    made, = run()
    assert made.data.materials[0].metallic == 1 and bounds(made) == near([-0.5] * 3 + [0.5] * 3, 1e-6)
    assert volume(made) == pytest.approx(1) and not low.visible_get()
    assert bounds(high) == near([0.5, 0.5, 3.5, 1.5, 1.5, 4.5], 1e-5) and high.visible_get()
    assert far.visible_get() and far.data.shape_keys is None


def test_a_graphs_texture_is_packed_into_its_material(graph, tmp_path):
    image = bpy.data.images.new("drawn", 4, 2)
    image.generated_color, image.filepath_raw = (1, 0, 0, 1), str(tmp_path / "red.png")
    image.save()
    graph("outputs: {geometry: {type: set_material, geometry: {type: box_mesh}, texture: red.png}}")
    made, = run()
    packed, = (each.image for each in made.data.materials[0].node_tree.nodes if each.type == "TEX_IMAGE")
    assert packed.size[:] == (4, 2) and packed.pixels[:4] == (1, 0, 0, 1) and packed.packed_file


def test_a_fence_follows_a_curve():
    sheet("ground", (0, 0, 2), (30, 30, 1))
    bpy.ops.curve.primitive_bezier_circle_add(radius=5)
    choose("fence_along_path", rock_count=0, spacing=2)
    posts = [each for each in run() if len(each.data.vertices) == 8]
    assert len(posts) == outcome().values["posts"] == np.ceil(2 * np.pi * 5 / 2)
    assert len({each.data for each in posts}) == 1
    for post in posts:
        assert [post.location.xy.length, post.location.z] == near([5, 2], 0.02)


def test_find_overlaps_selects_the_culprits():
    first, second, apart = box("first"), box("second", (0.8, 0, 0)), box("apart", (5, 0, 0))
    select(first, second, apart)
    choose("find_overlaps")
    run()
    assert set(bpy.context.selected_objects) == {first, second}
    assert outcome().values == {"count": 1, "deepest": pytest.approx(0.2, abs=1e-3)}


def test_clean_points_takes_and_gives_bare_vertices():
    grid = [(x, y, 0) for x in range(12) for y in range(12)]
    scan = box("scan")
    scan.data.clear_geometry()
    scan.data.from_pydata([*grid, (5, 5, 40)], [], [])
    choose("clean_points")
    cleaned, = run()
    assert vertices(cleaned).tolist() == [list(each) for each in grid] and not scan.visible_get()


@pytest.mark.parametrize("tool, values", [
    ("erode_terrain", {"resolution": 16, "iterations": 5}), ("fill_container", {"count": 5}),
    ("make_proxy", {"resolution": 16, "triangles": 100}), ("pour", {"resolution": 10, "max_steps": 3}),
    ("pour", {"resolution": 10, "max_steps": 3, "material": "sand"})])
def test_the_other_tools_run_on_their_defaults(tool, values):
    inputs = choose(tool, **values)
    for name in inputs.bl_rna.properties.keys():
        if hasattr(getattr(inputs, name), "source"):
            getattr(inputs, name).source = "DEFAULT"
    made = run()
    assert len(made) == values.get("count", 1) and all(len(each.data.vertices) > 3 for each in made)


def test_the_colors_of_pieces_and_of_instances_show_in_a_render(graph, tmp_path):
    graph("""
nodes:
  one:
    type: set_attributes
    geometry: {type: points, count: 1, position: [-1, 0, 0]}
    values: {color: [1, 0, 0]}
  many:
    type: set_attributes
    geometry: {type: points, count: 2001, position: [1, 0, -index]}
    values: {color: [0, 0, 1]}
outputs:
  geometry:
    type: join_geometry
    geometry:
      - {type: instance_on_points, points: $one, instances: {type: box_mesh, size: 2}}
      - {type: instance_on_points, points: $many, instances: {type: box_mesh, size: [2, 2, 0.5]}}
""")
    run()
    scene = bpy.context.scene
    bpy.ops.object.light_add(type="SUN")
    bpy.ops.object.camera_add(location=(0, 0, 5))
    scene.camera, scene.render.engine = bpy.context.object, "CYCLES"
    scene.render.filepath = str(tmp_path / "top.png")
    scene.render.resolution_x, scene.render.resolution_y = 8, 4
    scene.cycles.samples, scene.cycles.use_denoising = 4, False
    bpy.ops.render.render(write_still=True)
    pixels = np.reshape(bpy.data.images.load(scene.render.filepath).pixels, (4, 8, 4))
    left, right = pixels[2, 1], pixels[2, 6]
    assert left[0] > left[2] + 0.2 and right[2] > right[0] + 0.2
