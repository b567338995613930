"""Convex parts, measured by brute force; their mass, by formulas; and the bodies and tools that use them."""
import numpy as np
import pytest
from modeling import error_of, instance_of, made, triangles_of, warnings_of
from numpy.testing import assert_allclose, assert_array_equal

import scree


def moved(mesh, sockets):
    return f"{{type: transform_geometry, geometry: {mesh}, {sockets}}}"


def joined(*meshes):
    return f"{{type: join_geometry, geometry: [{', '.join(meshes)}]}}"


def bent(mesh, position):
    return f"{{type: set_attributes, geometry: {mesh}, values: {{position: '{position}'}}}}"


def without(mesh, faces):
    return f"{{type: delete, geometry: {mesh}, domain: face, selection: {faces}}}"


def hollow_box(outer, inner):
    return joined(f"{{type: box_mesh, size: {outer}}}",
                  f"{{type: flip_faces, geometry: {{type: box_mesh, size: {inner}}}}}")


def tube(outer, inner, height):
    ring = "{type: torus_mesh, radius: 2, tube_radius: 1, segments: 24, rings: 4}"
    across = "(length(vec(position.x, position.y, 0)) - 2)"
    radius = f"if({across} + position.z > 0, {outer}, {inner})"
    return bent(ring, f"normalize(vec(position.x, position.y, 0)) * {radius} + "
                f"vec(0, 0, sign(position.z - {across}) * {height / 2})")


BALL = "{type: sphere_mesh, radius: 1, segments: 12, rings: 8}"
RING = "{type: torus_mesh, radius: 1, tube_radius: 0.3, segments: 16, rings: 6}"
BOWL = bent(BALL, "if(position.z > 0.001, vec(0.93, 0.93, -0.93) * position + vec(0, 0, 0.02), position)")
CLOSED = {
    "ring": RING,
    "bowl": BOWL,
    "void": hollow_box(2, 1.98),
    "crossing": joined(RING, moved(RING, "rotation: [90, 0, 0], translation: [0.2, 0, 0]")),
    "inside out": f"{{type: flip_faces, geometry: {RING}}}",
}
OPEN = {
    "dish": without(BALL, "position.z > 0"),
    "crate": without("{type: box_mesh}", "position.z > 0.4"),
    "sheet": without("{type: grid_mesh, columns: 3, rows: 3}", "length(position) < 0.1"),
}
ENGINES = pytest.mark.parametrize("engine", ["jolt", "bullet"])


def options_for(engine):
    try:
        instance_of("out: {type: physics_world, bodies: []}", options={"engine": engine}).evaluate()
    except scree.Error as error:
        pytest.skip(str(error))
    return {"engine": engine}


def decomposed(mesh, sockets="", **options):
    node = f"it: {{type: concave_shape, geometry: $m, {sockets}}}"
    result = instance_of("parts: $it.parts, error: $it.error", node, options, m=mesh).evaluate()
    meshes, picks = result["parts"].points.instances()
    hulls = [triangles_of(meshes[pick]) + at for pick, at in zip(picks, result["parts"]["position"])]
    return hulls, result["error"], result.warnings


def distances_to(triangles, places):
    ways = places[:, None, None] - triangles
    sides = np.roll(triangles, -1, 1) - triangles
    normals = np.cross(sides[:, 0], sides[:, 1])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-300
    shares = np.clip(np.einsum("ptkc,tkc->ptk", ways, sides) / (sides**2).sum(2), 0, 1)
    to_sides = np.linalg.norm(ways - shares[..., None] * sides, axis=3).min(2)
    is_over = (np.einsum("ptkc,tkc->ptk", ways, np.cross(normals[:, None], sides)) > 0).all(2)
    return np.where(is_over, abs(np.einsum("ptc,tc->pt", ways[:, :, 0], normals)), to_sides).min(1)


def is_within(triangles, places):
    """By the solid angle that the triangles take up."""
    ways = triangles - places[:, None, None]
    a, b, c = np.moveaxis(ways / (np.linalg.norm(ways, axis=3, keepdims=True) + 1e-300), 2, 0)
    angles = np.arctan2((a * np.cross(b, c)).sum(2), 1 + (a * b + b * c + c * a).sum(2))
    return abs(angles.sum(1)) > np.pi


def places_on(triangles, count, random):
    areas = np.linalg.norm(np.cross(*(triangles[:, 1:] - triangles[:, :1]).transpose(1, 0, 2)), axis=1)
    picked = triangles[random.choice(len(triangles), count, p=areas / areas.sum())]
    return np.einsum("pk,pkc->pc", random.dirichlet([1, 1, 1], count), picked)


@pytest.mark.parametrize("name", [*CLOSED, *OPEN])
@pytest.mark.parametrize("seed, tolerance", [(0, 0.02), (1, 0.05)])
def test_parts_cover_the_mesh_and_keep_out_of_its_hollows(name, seed, tolerance):
    random = np.random.default_rng(seed)
    angles = seed * random.uniform(0, 90, 3)
    pose = f"rotation: {angles.tolist()}, translation: {30 * seed}, scale: {1 + 6 * seed}"
    mesh = made(moved(f"{{type: triangulate, geometry: {(CLOSED | OPEN)[name]}}}", pose))
    hulls, error, warnings = decomposed(mesh, f"tolerance: {tolerance}")
    assert not warnings and 1 < len(hulls) <= 64 and error <= tolerance

    surface = triangles_of(mesh)
    diagonal = np.linalg.norm(np.ptp(surface.reshape(-1, 3), axis=0))
    places = np.concatenate([places_on(np.concatenate(hulls), 500, random),
                             [hull.mean((0, 1)) for hull in hulls]])
    if name in CLOSED:
        places = places[~is_within(surface, places)]
    # A flat part is given a thickness of 0.2% of its length.
    assert distances_to(surface, places).max(initial=0) / diagonal <= min(1.12 * error, tolerance) + 0.001

    missed = places_on(surface, 100, random)
    for hull in hulls:
        missed = missed[~is_within(hull, missed)]
    assert distances_to(np.concatenate(hulls), missed).max(initial=0) / diagonal < 0.002


def test_plain_solids_get_their_own_parts():
    step = "{type: extrude, geometry: {type: box_mesh}, selection: position.x > 0.4}"
    corner = f"{{type: extrude, geometry: {step}, selection: position.x > 0.9 and position.z > 0.4}}"
    for node, count in [("{type: box_mesh}", 1), (BALL, 1), (corner, 2), (hollow_box(2, 1.6), 6)]:
        hulls, error, _ = decomposed(made(node))
        assert len(hulls) == count and error < 0.02


def test_slivers_that_joining_seams_would_remove_count_as_an_open_mesh():
    places = [[0, 0, 0], [1, 0, 0], [1, 1e-6, 0], [0, 0, 1], [0, 1, 1], [1e-6, 1, 1]]
    hulls = decomposed(scree.Geometry.from_mesh(np.array(places), np.array([[0, 1, 2], [3, 4, 5]])))[0]
    assert len(hulls) == 2 and all(np.ptp(hull[..., 2]) < 0.2 for hull in hulls)


def test_a_mesh_with_seams_or_a_pinhole_is_no_shell():
    ring = "{type: torus_mesh, radius: 1, tube_radius: 0.3, segments: 96, rings: 48}"
    soup = f"{{type: realize_instances, geometry: {{type: split_pieces, geometry: {RING}, by: index}}}}"
    for node in (soup, without(ring, "index == 0")):
        hulls = decomposed(made(node))[0]
        core = np.array([[np.cos(angle), np.sin(angle), 0] for angle in np.arange(0.05, 6.2, 0.2)])
        assert len(hulls) <= 14 and np.any([is_within(hull, core) for hull in hulls], axis=0).all()


def test_max_parts_wins_with_a_warning_and_the_error_tells_what_was_reached():
    hulls, error, warnings = decomposed(made(hollow_box(2, 1.6)), "max_parts: 1")
    assert len(hulls) == 1 and error == pytest.approx(0.8 / np.sqrt(12), rel=0.15)
    assert "above the tolerance" in warnings[0].message
    reached = [decomposed(made(BOWL), f"max_parts: {most}, tolerance: 0") for most in (3, 12)]
    assert [len(hulls) for hulls, _, _ in reached] == [3, 12] and reached[0][1] > 2 * reached[1][1]


def test_the_parts_are_the_same_at_any_thread_count():
    mesh = made(joined(BOWL, moved(OPEN["crate"], "translation: [0, 0, 1]")))
    one, many = (decomposed(mesh, threads=threads) for threads in (1, 4))
    assert_array_equal(np.concatenate(one[0]), np.concatenate(many[0]))
    assert one[1] == many[1]


def test_it_can_be_stopped():
    mesh = made("{type: torus_mesh, segments: 300, rings: 100}")
    with pytest.raises(scree.Error, match="time"):
        decomposed(mesh, "tolerance: 0, max_parts: 4096", timeout=0.1)


def test_bad_input_is_an_error_that_names_the_node():
    for sockets, cause in [
        ("geometry: empty", "needs faces"),
        (f"geometry: {bent(BALL, 'vec(position.x, 0, 0)')}", "needs faces"),
        (f"geometry: {bent(BALL, 'position + exp(if(index == 3, 100, 0))')}", "point 3 is not finite"),
        (f"geometry: {BALL}, tolerance: -1", "'tolerance' is -1"),
        (f"geometry: {BALL}, max_parts: 0", "'max_parts' is 0"),
    ]:
        message = error_of(f"{{type: rigid_bodies, shape: {{type: concave_shape, {sockets}}}}}")
        assert cause in message and "concave_shape" in message


def box_inertia(size):
    return np.prod(size) * ((size**2).sum() - size**2) / 12


# So coarse that the parts fill the void, and only the mesh can tell the mass.
SHELL = f"{{type: concave_shape, geometry: {hollow_box([2, 3, 4], [1, 2, 3])}, tolerance: 0.2}}"


def test_mass_and_inertia_are_the_meshs_through_offsets_compounds_and_scales():
    outer, inner, scale = np.array([2, 3, 4]), np.array([1, 2, 3]), np.array([1, 2, -0.5])
    body = made(f"{{type: rigid_bodies, shape: {SHELL}, density: 1, scale: {scale.tolist()}}}")
    assert_allclose(body["mass"], [18], rtol=1e-5)
    assert_allclose(body["inertia"][0], box_inertia(outer * abs(scale)) - box_inertia(inner * abs(scale)),
                    rtol=1e-5)

    placed = f"{{type: offset_shape, shape: {SHELL}, rotation: [0, 0, 90], translation: [19, 0, 0]}}"
    both = f"{{type: compound_shape, shapes: [{{type: box_shape}}, {placed}]}}"
    body = made(f"{{type: rigid_bodies, shape: {both}, density: 1}}")
    own = (box_inertia(outer) - box_inertia(inner))[[1, 0, 2]] + 1 / 6
    assert_allclose(body["mass"], [19], rtol=1e-5)
    assert_allclose(body["center_of_mass"][0], [18, 0, 0], atol=1e-4)
    assert_allclose(body["inertia"][0], own + np.array([0, 1, 1]) * (18 + 18**2), rtol=1e-5)


def test_a_slanted_mesh_has_the_inertia_of_one_that_is_turned_into_place():
    slanted = moved(hollow_box([2, 3, 4], [1, 2, 3]), "rotation: [20, 0, 0]")
    shape = (
        f"{{type: offset_shape, shape: {{type: concave_shape, geometry: {slanted}}}, rotation: [-20, 0, 0]}}"
    )
    assert_allclose(made(f"{{type: rigid_bodies, shape: {shape}, density: 1}}")["inertia"][0],
                    box_inertia(np.array([2, 3, 4])) - box_inertia(np.array([1, 2, 3])), rtol=1e-4)


def test_an_open_mesh_has_the_mass_of_its_parts():
    volume = sum(np.linalg.det(hull).sum() / 6 for hull in decomposed(made(OPEN["dish"]))[0])
    shape = f"{{type: concave_shape, geometry: {OPEN['dish']}}}"
    assert_allclose(made(f"{{type: rigid_bodies, shape: {shape}, density: 1}}")["mass"], [volume], rtol=1e-3)


@ENGINES
def test_the_mass_survives_saving(engine):
    """The second body's shape is changed after each step, so its last one is only in the saved world."""
    program = scree.Program(text=f"""scree: 1
frames: {{end: 9}}
nodes:
  bodies: {{type: rigid_bodies, points: {{type: grid_points, counts: [2, 1, 1], spacing: 20}}, shape: {SHELL},
    angular_velocity: [1, 2, 3]}}
  other: {{type: offset_shape, shape: {SHELL}, rotation: "euler(vec(10 * frame, 0, 0))"}}
  sim:
    type: simulation
    state: {{world: {{type: physics_world, bodies: $bodies}}}}
    next: {{world: {{type: set_shape, geometry: {{type: time_step, geometry: $world}}, shape: $other,
      selection: index == 1}}}}
outputs: {{world: $sim.world, weighed: {{type: rigid_bodies, points: $sim.world, density: 1}}}}""")
    first, second = (scree.Instance(program, **options_for(engine)) for _ in range(2))
    second.restore(first.evaluate(4).save())
    assert_allclose(second.evaluate(4)["weighed"]["mass"], [18, 18], rtol=1e-5)
    assert_array_equal(second.evaluate(8)["world"]["rotation"], first.evaluate(8)["world"]["rotation"])
    assert engine == "bullet" or not second.warnings


def test_pieces_of_a_fracture_weigh_what_their_flat_meshes_hold():
    pieces = (
        made(f"{{type: fracture, mesh: {{type: triangulate, geometry: {RING}}}, count: 4, roughness: 1}}")
    )
    parts, hulls = (made(f"{{type: rigid_bodies, points: $p, density: 1, concave: {concave}}}",
                         p=pieces)["mass"]
                    for concave in ("true", "false"))
    assert_allclose(parts, pieces["volume"], rtol=1e-3)
    assert hulls.sum() > 1.1 * parts.sum()


def test_an_instance_that_needs_too_many_parts_is_named():
    cubes = ("{type: realize_instances, geometry: {type: instance_on_points, "
             "instances: {type: box_mesh, size: 0.1}, "
             "points: {type: grid_points, counts: [5, 5, 5], spacing: 1}}}")
    cloud = f"{{type: instance_on_points, points: {{type: points}}, instances: {cubes}}}"
    warning = warnings_of(f"{{type: rigid_bodies, points: {cloud}, name: dust, concave: true}}")
    assert "('dust') needs more than 64" in warning


@ENGINES
@pytest.mark.parametrize("bowl", [BOWL, OPEN["dish"]], ids=["closed", "open"])
def test_bowls_nest(engine, bowl):
    stack = (f"{{type: instance_on_points, instances: {bowl}, scale: 1 - 0.3 * index, "
             "points: {type: points, count: 3, position: 'vec(0, 0, 1 + index)'}}")
    nodes = ("floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}, "
             f"bowls: {{type: rigid_bodies, points: {stack}, concave: true, angular_damping: 3}}")
    rest = "out: {type: settle, geometry: {type: physics_world, bodies: [$bowls, $floor]}, max_steps: 30}"
    bodies = instance_of(rest, nodes, options_for(engine)).evaluate()["out"]
    centers, radii = bodies["position"][:3], np.array([1, 0.7, 0.4])
    assert (np.linalg.norm(centers[1:] - centers[:-1], axis=1) < 0.3).all()
    assert (np.diff(centers[:, 2] - radii) > 0).all() and centers[0, 2] == pytest.approx(1, abs=0.05)


def tool(name, engine, **inputs):
    return scree.Instance(scree.Program(scree.GRAPHS / f"tools/{name}.yaml"), inputs,
                          **options_for(engine)).evaluate()


@ENGINES
@pytest.mark.parametrize("name, what, where",
                         [("drop_props", "props", "ground"), ("fill_container", "parts", "container")])
def test_jacks_hook_into_each_other_and_make_a_lower_heap(engine, name, what, where):
    jack = joined(*(f"{{type: box_mesh, size: {size.tolist()}}}" for size in 0.15 + 1.85 * np.eye(3)))
    well = moved(without("{type: box_mesh, size: [3, 3, 12]}", "position.z > 5"), "translation: [0, 0, 6]")
    inputs = {what: made(jack), where: made(well), "count": 12}
    hulls, parts = (tool(name, engine, **inputs, concave=concave)["geometry"] for concave in (False, True))
    assert parts.points.size >= 9 and parts["asleep"].all()
    assert 0.5 < parts["position"][:, 2].mean() < 0.8 * hulls["position"][:, 2].mean()


@ENGINES
@pytest.mark.parametrize("radius, shift, overlaps",
                         [(0.2, 0, 0), (0.15, 0.04, 0), (0.22, 0, 1), (0.15, 0.1, 1), (0.05, 0.6, 1)])
def test_a_peg_in_its_hole_is_no_overlap(engine, radius, shift, overlaps):
    peg = moved(f"{{type: cylinder_mesh, radius: {radius}, height: 2, segments: 24}}",
                f"translation: [{shift}, 0, 0]")
    scene = made(f"{{type: split_pieces, geometry: {joined(tube(1, 0.2, 0.5), peg)}}}")
    assert tool("find_overlaps", engine, scene=scene)["count"] == 1
    assert tool("find_overlaps", engine, scene=scene, concave=True)["count"] == overlaps


@ENGINES
def test_nested_bowls_are_no_overlap_but_a_double_and_a_buried_one_are(engine):
    small = moved(BOWL, "scale: 0.9")
    for meshes, overlaps in [((BOWL, small), 0), ((BOWL, BOWL), 1), ((BALL, small), 1),
                             ((OPEN["dish"], small), 0)]:
        scene = made(f"{{type: split_pieces, geometry: {joined(*meshes)}}}")
        assert tool("find_overlaps", engine, scene=scene, concave=True)["count"] == overlaps
