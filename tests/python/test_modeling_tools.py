"""The shipped graphs that are made of curves and distance fields."""
import numpy as np
import pytest
from modeling import is_closed, made, volume_of
from numpy.testing import assert_allclose

import scree

CORNERS = np.array([[0, 0, 0], [5, 0, 0], [5, 3, 0]])


def run(graph, **inputs):
    return scree.Instance(scree.Program(scree.GRAPHS / graph), inputs).evaluate()


def slope():
    return made(
        "{type: set_attributes, geometry: {type: grid_mesh, size: 30}, "
        "values: {position: [position.x, position.y, 0.2 * position.x]}}"
    )


@pytest.mark.parametrize(
    "path",
    [
        scree.Geometry.from_points(CORNERS),
        scree.Geometry.from_curves(CORNERS),
        scree.Geometry.from_points(CORNERS[[0, 1, 1, 2]], edges=[[0, 1], [2, 3]]),
    ],
)
def test_a_fence_has_posts_on_the_ground_at_even_steps_and_at_each_corner(path):
    fence = run("tools/fence_along_path.yaml", path=path, ground=slope(), smooth=False, spacing=2)
    places = [(0, 0), (5 / 3, 0), (10 / 3, 0), (5, 0), (5, 1.5), (5, 3)]
    assert_allclose(fence["fence"].points["position"], [(x, y, 0.2 * x) for x, y in places], atol=1e-5)
    assert is_closed(fence["fence"]) and fence.warnings == ()


def test_rocks_keep_clear_of_a_closed_fence():
    square = scree.Geometry.from_points([[-4, -4, 0], [4, -4, 0], [4, 4, 0], [-4, 4, 0]])
    fence = run(
        "tools/fence_along_path.yaml",
        path=square,
        ground=slope(),
        smooth=False,
        closed=True,
        spacing=2,
        clearance=1,
    )
    assert fence["posts"] == 2 * 4 + 2 * np.ceil(np.hypot(8, 1.6) / 2)
    corners = np.abs(
        made("{type: realize_instances, geometry: $r}", r=fence["rocks"]).mesh["position"][:, :2]
    )
    gaps = np.linalg.norm(np.maximum(corners - 4, 0), axis=1) + np.maximum(4 - corners.max(1), 0)
    assert 1 <= gaps.min() < 1.5


def test_a_fence_beside_its_ground_says_so():
    fence = run("tools/fence_along_path.yaml", path=scree.Geometry.from_points(CORNERS + 100))
    assert "have no ground below them" in fence.warnings[0].message


@pytest.mark.parametrize("size, offset", [(1, 0), (0.001, 0), (1000, 50_000)])
def test_a_proxy_closes_a_box_with_a_missing_side_and_flipped_faces(size, offset):
    box = made(
        f"{{type: transform_geometry, geometry: $flawed, scale: {size}, translation: {offset}}}",
        "holed: {type: delete, geometry: {type: box_mesh}, domain: face, selection: index == 0}, "
        "flawed: {type: flip_faces, geometry: $holed, selection: index % 2 == 0}",
    )
    proxy = run("tools/make_proxy.yaml", mesh=box, resolution=32, triangles=300)
    assert is_closed(proxy["geometry"]) and proxy["triangles"] <= 300 and proxy["uncovered"] < size / 32
    assert proxy["volume"] == pytest.approx((size * (1 + 2 / 32)) ** 3, rel=0.03)
    assert proxy.warnings == ()


def test_the_shipped_proxy_is_one_closed_piece():
    proxy = run("tools/make_proxy.yaml", resolution=64)["geometry"]
    assert is_closed(proxy) and volume_of(proxy) > 0
    assert made("$size.islands", "size: {type: measure_mesh, geometry: $m}", m=proxy) == 1


def test_a_vine_keeps_to_its_mesh():
    ball = made("{type: ico_sphere_mesh, radius: 1, levels: 4}")
    grown = run("examples/vine.yaml", mesh=ball, steps=20, roots=2, branching=0)
    assert grown["length"] == pytest.approx(2 * 20 * 0.045, rel=0.1)
    assert_allclose(np.linalg.norm(grown["scene"].points["position"], axis=1), 1.025, atol=0.01)
