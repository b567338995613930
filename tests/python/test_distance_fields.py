"""Distance fields against the formulas of boxes and balls, and exact soft volumes."""
import numpy as np
import pytest
from modeling import error_of, instance_of, is_closed, made, volume_of, warnings_of
from numpy.testing import assert_allclose, assert_array_equal

import scree

VOXEL = 0.08


def box_mesh(size=2, at=0):
    return f"{{type: transform_geometry, geometry: {{type: box_mesh, size: {size}}}, translation: {at}}}"


def sdf_of(*meshes, voxel=VOXEL):
    joined = f"{{type: join_geometry, geometry: [{', '.join(meshes)}]}}"
    return made(f"{{type: mesh_to_sdf, mesh: {joined}, voxel_size: {voxel}}}")


def ball(radius=1, at=(0, 0, 0), voxel=VOXEL):
    return made(
        f"{{type: points_to_sdf, points: $p, radius: {radius}, voxel_size: {voxel}}}",
        p=scree.Geometry.from_points([at]),
    )


def flipped(mesh):
    return f"{{type: flip_faces, geometry: {mesh}}}"


def volume_in(sdf, adaptivity=0):
    mesh = made(f"{{type: sdf_to_mesh, sdf: $s, adaptivity: {adaptivity}}}", s=sdf)
    assert is_closed(mesh)
    return volume_of(mesh)


def box_distance(places, half):
    beyond = np.abs(places) - half
    return np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(-1), 0)


def places(seed=0):
    """From deep inside to a hundred sizes away."""
    random = np.random.default_rng(seed)
    return random.normal(size=(4000, 3)) * np.exp(random.uniform(-2, 5, (4000, 1)))


def test_distances_are_right_to_a_voxel_everywhere():
    p = places()
    assert_allclose(sdf_of(box_mesh(2.03)).sample(p), box_distance(p, 1.015), atol=VOXEL)
    round_one, lengths = ball(), np.linalg.norm(p, axis=1)
    assert_allclose(round_one.sample(p), lengths - 1, atol=VOXEL / 4)
    off_center = lengths > 0.7
    assert_allclose(round_one.normals(p)[off_center], (p / lengths[:, None])[off_center], atol=0.12)


def test_the_seam_between_joined_solids_is_no_surface():
    halves = [sdf_of(box_mesh("[1, 2, 2]", f"[{x}, 0, 0]"), voxel=0.125) for x in (-0.5, 0.5)]
    whole = made("{type: sdf_union, sdfs: [$a, $b]}", a=halves[0], b=halves[1])
    assert_allclose(whole.sample(places()), box_distance(places(), 1), atol=0.125)
    shrunk = made("{type: sdf_offset, sdf: $s, distance: -0.25}", s=whole)
    assert volume_in(shrunk) == pytest.approx(1.5**3, rel=0.08)
    assert shrunk.sample([0, 0, 0]) == pytest.approx(-0.75, abs=0.125)


def test_volumes_add_up_at_the_finest_voxel_size():
    a, b = ball(voxel=0.05), ball(at=(1, 0, 0), voxel=0.1)
    whole, lens = 4 * np.pi / 3, 5 * np.pi / 12
    for node, volume in [
        ("sdf_union, sdfs: [$a, $b]", 2 * whole - lens),
        ("sdf_intersect, sdfs: [$b, $a]", lens),
        ("sdf_subtract, sdf: $a, cutters: $b", whole - lens),
    ]:
        result = made(f"{{type: {node}}}", a=a, b=b)
        assert volume_in(result) == pytest.approx(volume, rel=0.02)
    mesh = made("{type: sdf_to_mesh, sdf: {type: sdf_union, sdfs: [$a, $b]}}", a=a, b=b)
    assert (mesh["position"][:, 0] > 0.5).sum() == pytest.approx(
        (mesh["position"][:, 0] < 0.5).sum(), rel=0.05
    )


@pytest.mark.parametrize("seed", range(6))
def test_random_lumps_give_closed_meshes_that_face_outwards(seed):
    random = np.random.default_rng(seed)
    centers, radii = random.uniform(-1, 1, (12, 3)), random.uniform(0.15, 0.6, 12)
    lump = made(
        "{type: points_to_sdf, points: $p, voxel_size: 0.1}",
        p=scree.Geometry.from_points(centers, {"radius": radii}),
    )
    tried = random.uniform(-1.6, 1.6, (100_000, 3))
    volume = 3.2**3 * (np.linalg.norm(tried[:, None] - centers, axis=2) < radii).any(1).mean()
    assert volume_in(lump) == pytest.approx(volume, rel=0.08)
    for adaptivity in (0.1, 1):
        assert 0.5 * volume < volume_in(lump, adaptivity) < 1.1 * volume


def test_a_large_ball_is_as_right_as_a_small_one():
    p = places()
    assert_allclose(ball(voxel=0.025).sample(p), np.linalg.norm(p, axis=1) - 1, atol=0.01)


@pytest.mark.parametrize("distance", [0.05, 0.5, 2])
def test_growing_a_box_follows_steiners_formula(distance):
    grown = made(f"{{type: sdf_offset, sdf: $s, distance: {distance}}}", s=sdf_of(box_mesh()))
    assert_allclose(grown.sample(places()), box_distance(places(), 1) - distance, atol=VOXEL)
    assert volume_in(grown) == pytest.approx(
        8 + 24 * distance + 6 * np.pi * distance**2 + 4 * np.pi / 3 * distance**3, rel=0.03
    )


def test_shrinking_and_smoothing_a_ball():
    shrunk = made("{type: sdf_offset, sdf: $s, distance: -0.4}", s=ball())
    assert_allclose(shrunk.sample(places()), np.linalg.norm(places(), axis=1) - 0.6, atol=VOXEL / 4)
    assert made("{type: sdf_offset, sdf: $s, distance: -1.1}", s=ball()).sample([0, 0, 0]) == np.inf
    # A mean over three voxels has a variance of 2/3 of a voxel squared, and moves a surface by that over r.
    smooth = made("{type: sdf_smooth, sdf: $s, iterations: 10}", s=ball())
    assert smooth.sample([1, 0, 0]) == pytest.approx(10 * 2 / 3 * VOXEL**2, rel=0.3)


def test_overlapping_and_flipped_parts_are_solid_and_voids_are_not():
    assert volume_in(sdf_of(box_mesh(), box_mesh(2, "[1, 0, 0]"))) == pytest.approx(12, rel=0.01)
    assert volume_in(sdf_of(flipped(box_mesh()))) == pytest.approx(8, rel=0.01)
    assert volume_in(sdf_of(box_mesh(), flipped(box_mesh(1, "[3, 0, 0]")))) == pytest.approx(9, rel=0.01)
    assert volume_in(sdf_of(box_mesh(), box_mesh(1))) == pytest.approx(8, rel=0.01)
    nested = sdf_of(box_mesh(3), flipped(box_mesh(2)), box_mesh(1))
    assert volume_in(nested) == pytest.approx(27 - 8 + 1, rel=0.01)
    grown = made("{type: sdf_offset, sdf: $s, distance: 0.1}", s=nested)
    assert_allclose(grown.sample([[0, 0, 0], [0.75, 0, 0], [1.25, 0, 0]]), [-0.6, 0.15, -0.35], atol=VOXEL)


def test_a_room_of_overlapping_walls_is_hollow():
    walls = [
        box_mesh(np.where(axis, 0.4, 2.4).tolist(), (side * axis).tolist())
        for axis in np.eye(3)
        for side in (-1, 1)
    ]
    for parts in (walls, [flipped(walls[0]), *walls[1:]]):
        room = sdf_of(*parts)
        assert room.sample([0, 0, 0]) == pytest.approx(0.8, abs=VOXEL)
        assert volume_in(room) == pytest.approx(2.4**3 - 1.6**3, rel=0.02)


@pytest.mark.parametrize(
    "other, volume",
    [
        (box_mesh("[0.5, 0.5, 1.5]"), 7.25),
        (flipped(box_mesh(3, "[6, 0, 0]")), 34),
        ("{type: transform_geometry, geometry: {type: grid_mesh}, translation: [5, 0, 0.04]}", 7),
    ],
)
def test_a_void_stays_one_beside_other_parts(other, volume):
    hollow = [box_mesh(), flipped(box_mesh(1))]
    assert volume_in(sdf_of(*hollow, other)) == pytest.approx(volume, rel=0.015)
    assert volume_in(sdf_of(*map(flipped, [*hollow, other]))) == pytest.approx(volume, rel=0.015)


def test_an_open_mesh_warns_unless_it_has_a_thickness():
    node = "{type: mesh_to_sdf, mesh: {type: grid_mesh, size: 2}, voxel_size: 0.05%s}"
    assert "give it a `thickness`" in warnings_of(node % "")
    assert warnings_of(node % ", thickness: 0.3") == ""
    assert_allclose(
        made(node % ", thickness: 0.3").sample(places()),
        box_distance(places(), np.array([1, 1, 0])) - 0.15,
        atol=0.05,
    )


def test_empty_fields():
    nothing = made("{type: mesh_to_sdf, mesh: empty, voxel_size: 1}")
    assert nothing.sample([0, 0, 0]) == np.inf
    assert (
        made("{type: sdf_to_mesh, sdf: {type: sdf_intersect, sdfs: [$a, $b]}}", a=nothing, b=ball()).mesh.size
        == 0
    )
    for node in ("sdf_union, sdfs: [$a, $b]", "sdf_subtract, sdf: $b, cutters: $a"):
        assert_array_equal(
            made(f"{{type: {node}}}", a=nothing, b=ball()).sample(places()), ball().sample(places())
        )


def test_what_cannot_fit_is_refused_with_a_size_that_does():
    for node in (
        "mesh_to_sdf, mesh: {type: box_mesh, size: 100}",
        "points_to_sdf, points: {type: points}, radius: 50",
    ):
        message = error_of(f"{{type: {node}, voxel_size: 0.001}}")
        assert node.split(",")[0] in message and "raise `voxel_size` to" in message
    assert "too fine for floats" in error_of(
        f"{{type: mesh_to_sdf, mesh: {box_mesh(1, '1e6')}, voxel_size: 0.1}}"
    )
    assert "does not fit" in error_of("{type: sdf_offset, sdf: $s, distance: 1e6}", s=ball())
    assert "sdf_to_mesh" in error_of("{type: extrude, geometry: $s}", s=ball())


@pytest.mark.parametrize("operation", ["sdf_offset, distance: 15", "sdf_smooth, iterations: 100000"])
def test_the_time_limit_stops_a_long_operation_at_any_stage(operation):
    field = ball()
    for seconds in np.linspace(0.01, 0.1, 10):
        instance = instance_of(f"out: {{type: {operation}, sdf: $s}}", options={"timeout": seconds}, s=field)
        with pytest.raises(scree.RunError, match="time limit"):
            instance.evaluate()


def test_a_field_is_written_as_its_surface(tmp_path):
    instance_of("out: $s", s=ball()).write(tmp_path / "ball.ply")
    assert volume_of(made(f"{{type: read_geometry, path: {tmp_path}/ball.ply}}")) == pytest.approx(
        4 * np.pi / 3, rel=0.01
    )


def test_an_exact_soft_volume_fades_with_the_true_distance():
    room = "{type: join_geometry, geometry: [%s, %s]}" % (
        box_mesh("[4, 2, 2]", "[1, 0, 0]"),
        box_mesh("[2, 4, 2]", "[0, 1, 0]"),
    )
    p = np.random.default_rng(0).uniform(-3, 5, (3000, 3))
    distances = np.minimum(box_distance(p - [1, 0, 0], [2, 1, 1]), box_distance(p - [0, 1, 0], [1, 2, 1]))
    volume = made(f"{{type: soft_volume, mesh: {room}, distance: 1.5, exact: true}}")
    assert_allclose(volume.sample(p), np.clip(1 - distances / 1.5, 0, 1), atol=1e-5)
    assert "must be closed" in error_of("{type: soft_volume, mesh: {type: grid_mesh}, exact: true}")


def test_a_saved_simulation_of_fields_curves_and_exact_volumes_goes_on_bit_for_bit():
    program = scree.Program(
        text="""
scree: 1
nodes:
  tip: {type: points, position: [sin(frame), 0, 1]}
  drill: {type: points_to_sdf, points: $tip, radius: 0.4, voxel_size: 0.1}
  sim:
    type: simulation
    state:
      rock: {type: mesh_to_sdf, mesh: {type: box_mesh, size: 2}, voxel_size: 0.1}
      trail: {type: circle_curve}
      region: {type: soft_volume, mesh: {type: torus_mesh}, distance: 1, exact: true}
    next:
      rock:
        type: sdf_smooth
        sdf: {type: sdf_subtract, sdf: $rock, cutters: $drill}
      trail: {type: join_geometry, geometry: [$trail, {type: line_curve, end: [frame, 0, 0]}]}
      region: {type: soft_volume_invert, volume: $region}
outputs: {rock: {type: sdf_to_mesh, sdf: $sim.rock}, trail: $sim.trail, region: $sim.region}
"""
    )
    played, restored = scree.Instance(program), scree.Instance(program)
    restored.restore(played.evaluate(3).save())
    for frame in (3, 6):
        ours, theirs = played.evaluate(frame), restored.evaluate(frame)
        assert_array_equal(ours["rock"]["position"], theirs["rock"]["position"])
        assert_array_equal(ours["trail"]["position"], theirs["trail"]["position"])
        assert theirs["trail"].attributes("curves", "curve")[".points"].tolist() == [32] + [2] * (frame - 1)
        assert_array_equal(ours["region"].sample(places()), theirs["region"].sample(places()))
