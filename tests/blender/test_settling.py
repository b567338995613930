"""The user's own objects fall, and keep all that they have."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from scenes import adopt, bounds, box, choose, distances, empty, near, outcome, run, select, sheet, vertices


def test_a_stack_keeps_its_pivots_parents_and_negative_scales():
    table = box("table", (0, 0, 0.5), (-10, 10, 1))
    plank = box("plank", (0, 0, 1.8), (3, -2, 0.4))
    child = box("child", (0, 0, 2.6), (0.5, 0.5, 0.5))
    adopt(plank, child)
    tilted = box("tilted", (3.3, 3, 4), rotation=(0.3, 0, 0))
    tilted.data.transform(Matrix.Translation((0, 0, -2)))
    meshes = {each: each.data for each in (plank, child, tilted)}
    select(plank, child, tilted)
    assert run() == []
    assert bounds(table) == near([-5, -5, 0, 5, 5, 1], 0)
    assert bounds(plank) == near([-1.5, -1, 1, 1.5, 1, 1.4], 0.03)
    assert bounds(child) == near([-0.25, -0.25, 1.4, 0.25, 0.25, 1.9], 0.03)
    assert bounds(tilted)[2::3] == near([1, 2], 0.02)
    assert tilted.location.z == pytest.approx(3.5, abs=0.02), "the pivot is still 2 above the middle"
    assert plank.scale[:] == near([3, -2, 0.4], 1e-7) and child.parent == plank
    assert all(each.data == mesh for each, mesh in meshes.items())


@pytest.mark.parametrize("mode", ["ZXY", "QUATERNION", "AXIS_ANGLE"])
def test_rotation_modes_and_deltas_stay(mode):
    crate = box("crate", (0, 0, 1), rotation=(0.3, 0.2, 1))
    crate.rotation_mode = mode
    crate.delta_location, crate.delta_scale, crate.delta_rotation_euler = (1, 0, 1), (2, 1, 1), (0, 0.1, 0.5)
    crate.delta_rotation_quaternion = (0.9, 0, 0.05, 0.3)
    run()
    assert bounds(crate)[2::3] == near([0, 1], 0.02)
    assert crate.rotation_mode == mode and crate.scale[:] == (1, 1, 1) and crate.delta_scale[:] == (2, 1, 1)


def test_a_child_that_its_parent_shears_keeps_its_shape():
    parent = empty("parent", (0, 0, 3), (1, 2, 0.5))
    child = box("child", rotation=(0.6, 0.3, 0))
    child.parent = parent
    before = distances(child)
    select(child)
    assert run() == []
    assert distances(child) == near(before, 1e-4)
    assert bounds(child)[2] == pytest.approx(0, abs=0.02) and child.parent == parent


def test_an_empty_falls_with_its_children_as_one():
    root = empty("stool", (0, 0, 5))
    seat, legs = box("seat", (0, 0, 3), (2, 2, 0.2)), box("legs", (0, 0, 2.4), (1.8, 1.8, 1))
    adopt(root, seat)
    adopt(seat, legs)
    select(root)
    run()
    assert bounds(seat, legs)[2::3] == near([0, 1.2], 0.02)
    assert seat.location[:] == (0, 0, 3) and root.location.z == pytest.approx(3.1, abs=0.02)


def test_modifiers_text_and_collection_instances_count():
    tower = box("tower", (0, 0, 4))
    array = tower.modifiers.new("Array", "ARRAY")
    array.relative_offset_displace = (0, 0, -1)
    bpy.ops.object.text_add(location=(4, 0, 2))
    text = bpy.context.object
    text.data.extrude = 0.1
    slab, kit = box("slab", (0, 0, 0), (30, 30, 1)), bpy.data.collections.new("kit")
    bpy.context.collection.objects.unlink(slab)
    kit.objects.link(slab)
    ground = empty("ground", (0, 0, -3))
    ground.instance_type, ground.instance_collection = "COLLECTION", kit
    select(tower, text)
    run()
    assert bounds(tower)[2::3] == near([-2.5, -0.5], 0.02) and len(tower.modifiers) == 1
    assert bounds(text)[2::3] == near([-2.5, -2.3], 0.02)


@pytest.mark.parametrize("size", [0.001, 1000])
def test_any_size_settles(size):
    sheet("ground", scale=(10 * size,) * 3, cuts=2)
    crate = box("crate", (0, 0, 2 * size), (size,) * 3, (0.3, 0, 0))
    run()
    assert bounds(crate)[2::3] == near([0, size], 0.02 * size)


def test_what_misses_the_ground_stays_and_is_named():
    sheet("ground", scale=(4, 4, 1))
    hit, missed = box("hit", (0, 0, 2)), box("missed", (9, 0, 2))
    select(hit, missed)
    run()
    assert hit.location.z == pytest.approx(0.5, abs=0.02) and missed.location[:] == (9, 0, 2)
    assert "missed fell past the ground" in outcome().warnings[0]


def test_concave_objects_nest():
    sheet("ground", scale=(9, 9, 1), cuts=2)
    bpy.ops.mesh.primitive_torus_add(major_segments=12, minor_segments=4, location=(0, 0, 0.3))
    ring, pebble = bpy.context.object, box("pebble", (0, 0, 1.5), (0.3, 0.3, 0.3))
    select(ring, pebble)
    choose("settle", concave=True)
    run()
    assert pebble.location.z == pytest.approx(0.15, abs=0.02)


def test_drop_props_makes_linked_copies_and_leaves_the_originals():
    sheet("ground", (0, 0, 1), (20, 20, 1))
    prop = box("prop", (30, 0, 0), (0.5, -0.4, 0.3), (0.2, 0.4, 0.6))
    knob = box("knob", (30, 0, 0), (0.1, 0.1, 0.1))
    adopt(prop, knob)
    before, shape = vertices(prop), distances(prop)
    select(prop)
    choose("drop_props", count=12)
    made = run()
    copies = [each for each in made if each.data == prop.data]
    assert len(copies) == 12 == outcome().values["placed"] and len(made) == 24
    for copy in copies:
        assert copy.scale[:] == prop.scale[:] and distances(copy) == near(shape, 1e-4)
        assert bounds(copy)[2] == pytest.approx(1, abs=0.02) and np.abs(bounds(copy)).max() < 10
        assert vertices(copy.children[0]).mean(axis=0) == near(copy.location, 1e-4)
    assert (vertices(prop) == before).all() and prop.visible_get()
    assert set(bpy.context.selected_objects) == set(copies)


def test_a_booleans_cutter_is_no_ground():
    box("cutter", (0, 0, 1)).display_type = "WIRE"
    crate = box("crate", (0, 0, 3))
    run()
    assert crate.location.z == pytest.approx(0.5, abs=0.02)
