"""Fracture, on seeded meshes and sites: pieces are closed, lie in their cells, and add up to the whole."""
import numpy as np
import pytest
from modeling import error_of, is_closed, made, triangles_of, volume_of, warnings_of
from numpy.testing import assert_allclose

import scree

MESHES = {
    "box": "{type: box_mesh, size: 2}",
    "ring": "{type: triangulate, geometry: {type: torus_mesh, radius: 1, tube_radius: 0.4, segments: 12, "
    "rings: 8}}",
    "hollow": "{type: join_geometry, geometry: [{type: box_mesh, size: 2}, "
    "{type: flip_faces, geometry: {type: box_mesh}}]}",
    "spiky": "{type: triangulate, geometry: {type: extrude, geometry: {type: ico_sphere_mesh, levels: 0}, "
    "individual: true, distance: 0.6}}",
}


def sites_of(kind, mesh, random):
    if kind == "grid":
        return np.stack(np.meshgrid(*[[-0.75, -0.25, 0.25, 0.75]] * 3), -1).reshape(-1, 3)
    if kind == "surface":
        return mesh["position"][random.integers(0, mesh.mesh.size, 20)]
    return random.normal(size=(25, 3)) * {"cloud": 0.7, "far": 30, "flat": [1, 1, 0], "line": [1, 0, 0]}[kind]


def meshes_of(pieces):
    meshes, picks = pieces.points.instances()
    return [meshes[pick] for pick in picks]


def broken(mesh, sites, sockets=""):
    node = f"{{type: fracture, mesh: $m, sites: $s, {sockets}}}"
    return made(node, m=mesh, s=scree.Geometry.from_points(sites))


@pytest.mark.parametrize("kind", ["cloud", "grid", "surface", "far", "flat", "line"])
@pytest.mark.parametrize("name", MESHES)
@pytest.mark.parametrize("seed", range(2))
def test_pieces_are_closed_lie_in_their_cells_and_add_up(name, kind, seed):
    mesh, stretch = made(MESHES[name]), np.array([1 + 2 * seed, 1, 1])
    mesh["linear"] = mesh["position"] @ [1, 2, 3]
    sites = sites_of(kind, mesh, np.random.default_rng(seed))
    pieces = broken(mesh, sites, f"stretch: {stretch.tolist()}")
    assert pieces["volume"].sum() == pytest.approx(volume_of(mesh), rel=1e-5)
    assert len(set(pieces["name"])) == pieces.points.size
    outer_area = 0
    for piece, center, cell, volume in zip(
        meshes_of(pieces), *map(pieces.points.get, ["position", "cell", "volume"])
    ):
        assert is_closed(piece) and volume_of(piece) == pytest.approx(volume, rel=1e-3, abs=1e-6)
        corners = triangles_of(piece)
        assert_allclose(np.linalg.det(corners) @ corners.sum(1) / 24, 0, atol=1e-5)
        places = piece["position"] + center
        distances = np.linalg.norm((places[:, None] - sites) / stretch, axis=2)
        assert_allclose(distances[:, cell], distances.min(1), atol=1e-4)
        assert_allclose(piece["linear"], places @ [1, 2, 3], atol=1e-4)
        outer_area += area_of(piece, "not b@inside")
    assert outer_area == pytest.approx(area_of(mesh, "true"), rel=1e-4)


def area_of(mesh, selection):
    faces = f"geometry: {{type: measure_mesh, geometry: $m}}, domain: face, selection: {selection}"
    return made("$all.sum", f"all: {{type: statistic, value: f@area, {faces}}}", m=mesh)


def test_a_grid_of_sites_cuts_a_box_into_cubes():
    pieces = broken(made(MESHES["box"]), sites_of("grid", None, None))
    assert_allclose(pieces["volume"], [0.125] * 64, rtol=1e-5)
    assert_allclose(pieces["position"], sites_of("grid", None, None), atol=1e-6)
    assert {piece.attributes("mesh", "face").size for piece in meshes_of(pieces)} == {6}


@pytest.mark.parametrize("name", MESHES)
def test_roughness_bends_both_sides_alike_and_leaves_the_outside_and_the_bodies_flat(name):
    mesh = made(MESHES[name])
    flat, rough = (made(f"{{type: fracture, mesh: $m, count: 12, roughness: {r}}}", m=mesh) for r in (0, 1))
    whole, plain = (made("{type: realize_instances, geometry: $p}", p=pieces) for pieces in (rough, flat))
    assert all(map(is_closed, meshes_of(rough)))
    assert volume_of(whole) == pytest.approx(volume_of(mesh), rel=1e-3)
    assert area_of(whole, "not b@inside") == pytest.approx(area_of(mesh, "true"), rel=1e-4)
    assert area_of(whole, "b@inside") > 1.002 * area_of(plain, "b@inside")
    masses = [
        made("{type: rigid_bodies, points: $p, density: 1}", p=pieces)["mass"] for pieces in (flat, rough)
    ]
    assert_allclose(*masses, rtol=0.01)


def test_attributes_follow_through_many_cuts_of_a_large_mesh():
    mesh = made("{type: triangulate, geometry: {type: torus_mesh, segments: 64, rings: 32}}")
    mesh = made("{type: set_attributes, geometry: $m, domain: corner, values: {v@at_corner: position}}",
                m=mesh)
    mesh["linear"] = mesh["position"] @ [1, 2, 3]
    pieces = made("{type: fracture, mesh: $m, count: 600}", m=mesh)
    whole = made("{type: realize_instances, geometry: $p}", p=pieces)
    assert pieces["volume"].sum() == pytest.approx(volume_of(mesh), rel=1e-5)
    assert_allclose(whole["linear"], whole["position"] @ [1, 2, 3], atol=1e-4)
    assert_allclose(whole.attributes("mesh", "corner")["at_corner"], whole["position"][whole.faces()[0]],
                    atol=1e-4)
    assert area_of(whole, "not b@inside") == pytest.approx(area_of(mesh, "true"), rel=1e-4)


@pytest.mark.parametrize("roughness", [0, 1])
def test_a_mesh_without_normals_is_shaded_smoothly_across_its_cracks(roughness):
    ball = "{type: ico_sphere_mesh, radius: 1, levels: 2}"
    node = f"{{type: fracture, mesh: {ball}, count: 20, roughness: {roughness}}}"
    whole = made(f"{{type: realize_instances, geometry: {node}}}")
    corners, counts = whole.faces()
    is_outer = np.repeat(~whole.attributes("mesh", "face")["inside"].astype(bool), counts)
    places = whole["position"][corners][is_outer]
    # A face's own normal would be off by up to 0.18.
    assert_allclose(whole.attributes("mesh", "corner")["normal"][is_outer],
                    places / np.linalg.norm(places, axis=1, keepdims=True), atol=0.03)


def test_the_pieces_of_a_body_keep_its_mass_and_momentum():
    pieces = made(
        "{type: fracture, mesh: $body, count: 20}",
        "body: {type: rigid_bodies, shape: {type: box_shape}, name: crate, mass: 6, position: [5, 0, 0], "
        "rotation: [10, 20, 30], scale: 2, velocity: [1, 2, 3], angular_velocity: [0, 0, 4]}",
    )
    assert pieces["name"][0] == "crate_0" and pieces["volume"].sum() == pytest.approx(8)
    assert_allclose(pieces["mass"] @ pieces["position"], [30, 0, 0], atol=1e-4)
    assert_allclose(pieces["mass"] @ pieces["velocity"], [6, 12, 18], atol=1e-4)
    assert_allclose(
        pieces["velocity"], [1, 2, 3] + np.cross([0, 0, 4], pieces["position"] - [5, 0, 0]), atol=1e-5
    )


def test_flawed_meshes_are_mended_or_refused():
    loose = "{type: realize_instances, geometry: {type: split_pieces, geometry: {type: box_mesh}, by: index}}"
    holed = "{type: delete, geometry: {type: box_mesh}, domain: face, selection: index == 0}"
    mixed = "{type: flip_faces, geometry: {type: box_mesh}, selection: index < 4}"
    for mesh in (loose, holed, mixed, "{type: flip_faces, geometry: {type: box_mesh}}"):
        node = f"{{type: fracture, mesh: {mesh}, count: 7}}"
        assert made(node)["volume"].sum() == pytest.approx(1) and made(node).points.size == 7
        assert ("holes were covered" in warnings_of(node)) == (mesh == holed)
    assert "has no inside" in error_of("{type: fracture, mesh: {type: grid_mesh}, count: 2}")
    assert "at least 1" in error_of("{type: fracture, mesh: {type: box_mesh}, count: 0}")
    assert broken(made(MESHES["box"]), np.ones((5, 3)))["volume"].tolist() == [8]
    assert made("{type: fracture, mesh: empty, count: 2}").points.size == 0


@pytest.mark.parametrize("material", ["stone", "glass", "wood"])
def test_shatter_makes_the_smallest_pieces_where_it_is_hit(material):
    slab = made("{type: box_mesh, size: [4, 0.2, 3]}")
    inputs = {"mesh": slab, "material": material, "impact": [0.25, 0, 0.5]}
    pieces = scree.Instance(scree.Program(scree.GRAPHS / "tools/shatter.yaml"), inputs).evaluate()["geometry"]
    assert pieces["volume"].sum() == pytest.approx(2.4, rel=1e-5) and 80 < pieces.points.size < 140
    is_near = np.linalg.norm(pieces["position"] - [-1, 0, 0], axis=1) < 0.6
    assert np.median(pieces["volume"][is_near]) < np.median(pieces["volume"][~is_near]) / 2
