"""Simulations as animation."""

import bpy
import numpy as np
import pytest
from mathutils import Euler, Matrix

from scenes import adopt, animate, bounds, box, choose, distances, empty, go_to, near, outcome, run, select
from scenes import sheet, snapshot, vertices

GRAVITY = 9.81


def fallen(frame, fps=24):
    return GRAVITY / 2 * ((frame - 1) / fps) ** 2


@pytest.mark.parametrize("fps, base", [(24, 1), (60, 1), (30, 1.001)])
def test_a_body_falls_in_the_scenes_time(fps, base):
    bpy.context.scene.render.fps, bpy.context.scene.render.fps_base = fps, base
    crate = box("crate", (0, 0, 20), (1, -1, 1))
    go_to(7)
    choose("simulate_bodies")
    assert run(frames=25) == [] and bpy.context.scene.frame_current == 7
    for frame in 7, 1, 13, 25:
        if frame != 7:
            go_to(frame)
        assert crate.matrix_world.translation.z == pytest.approx(20 - fallen(frame, fps / base), abs=0.03)
    assert crate.scale[:] == (1, -1, 1) and set(crate.animation_data.action.fcurves[0].range()) == {1}


@pytest.mark.parametrize("mode", ["XYZ", "ZYX", "QUATERNION", "AXIS_ANGLE"])
def test_a_spin_of_many_turns_is_smooth_between_frames(mode):
    top = box("top", (0, 0, 5))
    top.rotation_mode, top["angular_velocity"] = mode, (0, 0, 12.0)
    choose("simulate_bodies", gravity=(0, 0, 0))
    run(frames=30)
    for frame in np.arange(1.5, 30):
        go_to(frame)
        # It is damped by a tenth a second.
        angle = 12 * (1 - np.exp(-0.1 * (frame - 1) / 24)) / 0.1
        assert top.matrix_world.col[0][:3] == near([np.cos(angle), np.sin(angle), 0], 0.03)


def test_a_child_falls_freely_whatever_its_parent_does():
    carousel, crate = empty("carousel"), box("crate", (3, 0, 20))
    adopt(carousel, crate)
    animate(carousel, "rotation_euler", {1: (0, 0, 0), 20: (1, 2, 3)})
    rider = box("rider", (9, 0, 30))
    rider["velocity"] = (0, 24.0, 0)
    adopt(crate, rider)
    select(crate, rider)
    choose("simulate_bodies")
    assert run(frames=20) == []
    for frame in 10, 20:
        go_to(frame)
        assert vertices(crate).mean(axis=0) == near([3, 0, 20 - fallen(frame)], 0.03)
        assert vertices(rider).mean(axis=0) == near([9, frame - 1, 30 - fallen(frame)], 0.03)


@pytest.mark.parametrize("obstacle", ["shear", "constraints", "drivers"])
def test_what_keys_cannot_move_follows_an_empty(obstacle):
    crate = box("crate", (0, 0, 2), rotation=(0.5, 0.2, 0))
    if obstacle == "shear":
        crate.parent = empty("parent", scale=(1, 2, 1.2))
    elif obstacle == "constraints":
        crate.constraints.new("COPY_LOCATION").target = empty("anchor", (0, 0, 3))
    else:
        crate.driver_add("location", 2).driver.expression = "3"
    select(crate)
    choose("simulate_bodies")
    shape, start, before = distances(crate), vertices(crate), snapshot()
    for bounce in 0.3, 0:
        choose("simulate_bodies", bounce=bounce)
        run(frames=60)
        select(crate)
    assert len(crate.constraints) == 1 + (obstacle == "constraints") and obstacle in outcome().warnings[0]
    assert vertices(crate) == near(start, 1e-4) and len(bpy.data.collections) == 1
    go_to(60)
    assert distances(crate) == near(shape, 1e-3) and bounds(crate)[2] == pytest.approx(0, abs=0.03)
    go_to(1)
    bpy.ops.scree.remove_result()
    assert snapshot() == before


def test_an_animated_object_is_thrown_and_gets_its_action_back():
    ball = box("ball")
    animate(ball, "location", {1: (0, 0, 20), 21: (10, 0, 20)})
    animate(ball, "color", {1: (1, 0, 0, 1), 21: (0, 0, 0, 1)})
    choose("simulate_bodies")
    settings = bpy.context.scene.scree
    settings.use_range, settings.frame_start, settings.frame_end = True, 11, 35
    before = snapshot()
    for _ in range(2):
        run()
        go_to(6)
        assert [*ball.location, ball.color[0]] == near([2.5, 0, 20, 0.75], 1e-4)
        go_to(35)
        assert ball.location[:] == near([17, 0, 20 - fallen(25)], 0.03)
    assert len(settings.results) == 1 and len(bpy.data.actions) == 2
    bpy.ops.scree.remove_result()
    go_to(1)
    assert snapshot() == before


@pytest.mark.parametrize("deforms", [False, True])
def test_a_collider_that_moves_or_deforms_lifts_a_body(deforms):
    sheet("ground", (0, 0, -1), (20, 20, 1))
    lift, crate = sheet("lift", scale=(4, 4, 1), cuts=2), box("crate", (0, 0, 0.5))
    if deforms:
        lift.shape_key_add()
        raised = lift.shape_key_add()
        for point in raised.data:
            point.co.z = 1
        animate(raised, "value", {5: 0, 29: 1})
    else:
        animate(lift, "location", {5: (0, 0, 0), 29: (0, 0, 1)})
    choose("simulate_bodies", bounce=0)
    assert run(frames=40) == []
    for frame, height in (5, 0.5), (17, 1), (40, 1.5):
        go_to(frame)
        assert crate.location.z == pytest.approx(height, abs=0.03)


def test_shattered_pieces_stand_glued_until_they_are_hit():
    box("wall", (0, 0, 1), (0.3, 2, 2))
    choose("shatter", count=15, material="glass")
    pieces = run()
    ram = box("ram")
    animate(ram, "location", {12: (-2, 0, 1.4), 20: (2, 0, 1.4)})
    select(*pieces)
    choose("simulate_bodies", glue=0.05, floor="at_zero")
    run(frames=30)
    go_to(12)
    assert bounds(*pieces) == near([-0.15, -1, 0, 0.15, 1, 2], 0.02)
    go_to(30)
    assert bounds(*pieces)[3] > 3 and bounds(*pieces)[2] > -0.05


def test_a_bake_plays_without_the_add_on(tmp_path):
    box("crate", (0, 0, 20))
    choose("simulate_bodies")
    run(frames=13)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "baked.blend"))
    bpy.ops.preferences.addon_disable(module="scree_blender")
    try:
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "baked.blend"))
        go_to(13)
        assert bpy.data.objects["crate"].location.z == pytest.approx(20 - fallen(13), abs=0.03)
    finally:
        bpy.ops.preferences.addon_enable(module="scree_blender")


def test_a_keyframed_control_steers_the_simulation():
    crate = box("crate", (0, 0, 20))
    animate(choose("simulate_bodies"), "gravity", {13: (0, 0, 0), 14: (0, 0, -GRAVITY)})
    run(frames=25)
    go_to(13)
    assert crate.location.z == 20
    go_to(25)
    assert crate.location.z == pytest.approx(20 - fallen(13), abs=0.03)


def test_pinned_cloth_follows_its_object_and_hangs():
    flag = sheet("flag", (0, 0, 3), (-1, 1, 1), cuts=6)
    pins = [each.index for each in flag.data.vertices if each.co.y > 0.49]
    flag.vertex_groups.new(name="Pin").add(pins, 1, "REPLACE")
    animate(flag, "location", {1: (0, 0, 3), 25: (1, 0, 3)})
    start = vertices(flag)
    choose("simulate_cloth")
    for _ in range(2):
        assert run(frames=48) == []
    assert vertices(flag) == near(start, 1e-5) and len(flag.data.shape_keys.key_blocks) == 49
    for frame in 13, 13.5, 48:
        go_to(frame)
        assert vertices(flag)[pins] == near(start[pins] + [min((frame - 1) / 24, 1), 0, 0], 1e-3)
    assert bounds(flag)[2] == pytest.approx(2, abs=0.1)


def test_layers_that_are_named_like_built_in_attributes_are_left_alone():
    first, second = sheet("first", (0, 0, 1), cuts=2), sheet("second", (2, 0, 1), cuts=2)
    first.vertex_groups.new(name="mass").add([0], 0.5, "REPLACE")
    second.data.attributes.new("color", "FLOAT", "POINT")
    select(first, second)
    choose("simulate_cloth")
    assert run(frames=3) == [] and first.data.shape_keys and second.data.shape_keys


def test_cloth_lands_on_a_rising_collider():
    lift, cloth = box("lift", scale=(2, 2, 1)), sheet("cloth", (0, 0, 0.6), cuts=6)
    animate(lift, "location", {1: (0, 0, 0), 49: (0, 0, 1)})
    choose("simulate_cloth")
    run(frames=25)
    go_to(25)
    assert bounds(cloth)[2::3] == near([1.02, 1.02], 0.03)


def test_a_graph_at_another_rate_keeps_its_speed_and_things_come_and_go(graph):
    graph("""
frames: {end: 100, fps: 12}
nodes:
  row: {type: points, count: 2, position: [time, index, 0]}
  alive: {type: delete, geometry: $row, selection: (index == 0) == (time > 0.45)}
outputs: {geometry: {type: instance_on_points, points: $alive, instances: {type: box_mesh}}}
""")
    early, late = run(frames=25)
    assert early.data == late.data
    for frame, shown, hidden in (6, early, late), (20, late, early):
        go_to(frame)
        assert shown.location.x == pytest.approx((frame - 1) / 24, abs=1e-5)
        assert shown.visible_get() and not shown.hide_render
        assert not hidden.visible_get() and hidden.hide_render


def test_an_object_gives_way_to_its_pieces_when_it_breaks(graph):
    block = box("block", (0, 0, 1))
    block.data.materials.append(bpy.data.materials.new("clay"))
    graph("""
frames: {end: 10}
inputs: {objects: {type: geometry, pieces: true}}
outputs:
  geometry:
    type: switch
    condition: frame < 4
    then: $objects
    else: {type: fracture, mesh: $objects, count: 5}
""")
    before = snapshot()
    pieces = run(frames=6)
    assert len(pieces) == 5 and all(each.data.materials.keys() == ["clay"] for each in pieces)
    for frame in 3, 4:
        go_to(frame)
        assert block.hide_render == (frame == 4) and all(each.hide_render == (frame == 3) for each in pieces)
    go_to(1)
    bpy.ops.scree.remove_result()
    assert snapshot() == before


def test_an_object_that_never_renders_stays_so_when_it_comes_and_goes(graph):
    proxy = box("proxy")
    proxy.hide_render = True
    graph("""
frames: {end: 10}
inputs: {objects: {type: geometry, pieces: true}}
outputs: {geometry: {type: delete, geometry: $objects, selection: frame > 2}}
""")
    run(frames=4)
    for frame in 2, 3:
        go_to(frame)
        assert proxy.hide_render and proxy.visible_get() == (frame == 2)


def test_a_custom_density_tips_the_scales():
    light, heavy = box("light", (-1, 0, 5)), box("heavy", (1, 0, 5))
    light["velocity"], heavy["density"] = (4.0, 0, 0), 3000
    select(light, heavy)
    choose("simulate_bodies", gravity=(0, 0, 0), bounce=0)
    run(frames=25)
    go_to(25)
    # They meet after a quarter of a second, and go on at a quarter of the speed.
    assert heavy.location.x == pytest.approx(1.75, abs=0.05)


def test_a_mesh_whose_faces_change_is_an_object_for_each_stretch(graph):
    graph("""
frames: {end: 10}
outputs: {geometry: {type: grid_mesh, size: frame, rows: 1, columns: "if(frame < 4, 1, 2)"}}
""")
    made = run(frames=6)
    for frame in range(1, 7):
        go_to(frame)
        shown, = (each for each in made if each.visible_get())
        assert len(shown.data.polygons) == (1 if frame < 4 else 2) and bounds(shown)[3] == frame / 2


def test_curves_and_particles_are_baked(graph):
    graph("""
frames: {end: 10}
nodes:
  line: {type: set_attributes, geometry: {type: line_curve, end: [0, 0, frame]}, values: {radius: 0.1}}
  dust: {type: points, count: 2, position: [frame, index, 0]}
outputs: {geometry: {type: join_geometry, geometry: [$line, $dust]}}
""")
    made = {each.type: each for each in run(frames=5)}
    go_to(4)
    assert bounds(made["CURVE"]) == near([-0.1, -0.1, 0, 0.1, 0.1, 4], 1e-5)
    cloud, = ([point.co[:] for point in each.object.data.points]
              for each in bpy.context.evaluated_depsgraph_get().object_instances
              if each.object.type == "POINTCLOUD")
    assert cloud == [(4, 0, 0), (4, 1, 0)]


def test_a_world_that_is_shown_whole_does_not_double_the_ground(graph):
    sheet("ground", scale=(9, 9, 1))
    crate = box("crate", (0, 0, 1))
    graph("""
frames: {end: 10}
inputs: {objects: {type: geometry, pieces: true}, ground: {type: geometry}}
nodes:
  solid: {type: rigid_bodies, shape: {type: mesh_shape, geometry: $ground}, motion: static}
  sim:
    type: simulation
    state: {world: {type: physics_world, bodies: [$solid, {type: rigid_bodies, points: $objects}]}}
    next: {world: {type: time_step, geometry: $world}}
outputs: {scene: $sim.world}
""")
    assert run(frames=20) == []
    go_to(20)
    assert crate.location.z == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("floor, height", [
    ("if_no_colliders", None), ("at_zero", 0.5), ("under_colliders", 1.5)])
def test_the_floor_catches_what_misses_the_colliders(floor, height):
    box("table", (5, 0, 2), (1, 1, 2))
    crate = box("crate", (0, 0, 2))
    choose("simulate_bodies", floor=floor)
    run(frames=30)
    go_to(30)
    assert crate.location.z == pytest.approx(height or 2 - fallen(30), abs=0.04)
    assert ["fell past the colliders" in each for each in outcome().warnings] == [True] * (height is None)


def test_thousands_of_instances_are_not_an_object_each(graph):
    graph("""
frames: {end: 10}
outputs:
  geometry:
    type: instance_on_points
    points: {type: points, count: 2500 + frame, position: [index, frame, 0]}
    instances: {type: box_mesh}
    rotation: euler(index, 30 * index, 40)
    scale: [1, -2, 3]
""")
    before = snapshot()
    assert len(run(frames=3)) == 4
    go_to(2)
    shown = [each.matrix_world.copy() for each in bpy.context.evaluated_depsgraph_get().object_instances
             if each.is_instance]
    expected = [Matrix.LocRotScale((i, 2, 0), Euler(np.radians([i, 30 * i % 360, 40])), (1, -2, 3))
                for i in range(2502)]
    assert np.abs(np.array(shown) - expected).max() < 0.01
    go_to(1)
    bpy.ops.scree.remove_result()
    assert snapshot() == before


def test_a_skinned_collider_pushes_and_a_child_of_a_bone_falls():
    bpy.ops.object.armature_add()
    rig, lift = bpy.context.object, sheet("lift", scale=(4, 4, 1), cuts=2)
    lift.vertex_groups.new(name="Bone").add(range(9), 1, "REPLACE")
    lift.modifiers.new("Skin", "ARMATURE").object = rig
    animate(rig.pose.bones[0], "location", {1: (0, 0, 0), 49: (0, 1, 0)})
    crate, hat = box("crate", (0, 0, 0.5)), box("hat", (9, 20, 0))
    hat.parent, hat.parent_type, hat.parent_bone = rig, "BONE", "Bone"
    start = vertices(hat)
    select(crate, hat)
    choose("simulate_bodies", bounce=0)
    assert run(frames=25) == []
    go_to(25)
    assert crate.location.z == pytest.approx(1, abs=0.03)
    assert vertices(hat) == near(start - [0, 0, fallen(25)], 0.03)
