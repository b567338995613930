"""The nodes of curves, against formulas and brute force, on seeded random and degenerate curves."""
import numpy as np
import pytest
from modeling import area_vector_of, error_of, instance_of, is_closed, made, turned, volume_of, warnings_of
from numpy.testing import assert_allclose, assert_array_equal

import scree

SEEDS = range(12)
SLOPE = np.array([0.3, -0.7, 0.2])


def curves(*paths, closed=False):
    """With `f@linear`, which is linear in the position."""
    positions = np.concatenate(paths).astype(np.float32)
    return scree.Geometry.from_curves(
        positions, {"linear": positions @ SLOPE}, point_counts=[len(path) for path in paths], closed=closed
    )


def random_curves(seed, repeats=True):
    """Among them some of one point, of no length, and with points that repeat."""
    random = np.random.default_rng(seed)
    paths = [random.normal(size=(size, 3)) for size in random.integers(2, 9, 5)]
    if repeats:
        paths += [
            np.ones((1, 3)),
            np.ones((4, 3)),
            np.repeat(paths[0], 2, 0),
            np.vstack([paths[1], paths[1][:1]]),
        ]
    return curves(*paths, closed=random.random(len(paths)) < 0.5)


def paths_of(geometry):
    """Each curve's positions, with the first again at the end of a closed one."""
    each = geometry.attributes("curves", "curve")
    parts = np.split(geometry.curves["position"].astype(float), np.cumsum(each[".points"])[:-1])
    return [
        np.vstack([part, part[:1]]) if closed and len(part) > 2 else part
        for part, closed in zip(parts, each["closed"])
    ]


def along(path):
    return np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))])


def at(path, factors):
    return np.stack(
        [np.interp(np.multiply(factors, along(path)[-1]), along(path), axis) for axis in path.T], -1
    )


def square(half, z=0, center=(0, 0)):
    return np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * half + [*center, z]


def test_primitives():
    assert_array_equal(made("{type: line_curve, count: 3}")["position"], [[0, 0, 0], [0, 0, 0.5], [0, 0, 1]])
    assert_array_equal(
        paths_of(made("{type: circle_curve, radius: 2, count: 4}"))[0],
        [[2, 0, 0], [0, 2, 0], [-2, 0, 0], [0, -2, 0], [2, 0, 0]],
    )
    assert along(paths_of(made("{type: rectangle_curve, size: [2, 3, 0]}"))[0])[-1] == 10
    bezier = made(
        "{type: bezier_curve, start: 0, start_handle: [0, 8, 0], end_handle: [8, 8, 0], "
        "end: [8, 0, 0], count: 3}"
    )
    assert_array_equal(bezier["position"], [[0, 0, 0], [4, 6, 0], [8, 0, 0]])
    assert "at least 3" in error_of("{type: circle_curve, count: 2}")


@pytest.mark.parametrize("seed", SEEDS)
def test_resampling_takes_even_steps_and_keeps_a_linear_attribute_linear(seed):
    source = random_curves(seed)
    for sockets in ("count: 7", "spacing: 0.3"):
        result = made(f"{{type: resample_curves, geometry: $c, {sockets}}}", c=source)
        assert_allclose(result["linear"], result["position"] @ SLOPE, atol=1e-5)
        assert len(set(result["id"])) == result.curves.size
        for before, after in zip(paths_of(source), paths_of(result), strict=True):
            assert_allclose(after, at(before, np.linspace(0, 1, len(after))), atol=1e-5)
            if "spacing" in sockets and along(before)[-1] > 0.9:
                assert len(after) - 1 == np.ceil(along(before)[-1] / 0.3)


def test_a_spacing_that_divides_the_length_adds_no_step():
    for tenths in range(1, 40):
        line = f"{{type: line_curve, end: [{tenths / 10}, 0, 0]}}"
        assert made(f"{{type: resample_curves, geometry: {line}, spacing: 0.1}}").curves.size == tenths + 1


@pytest.mark.parametrize("seed", SEEDS)
def test_trimming_keeps_that_share_of_the_length(seed):
    source = random_curves(seed)
    result = made("{type: trim_curves, geometry: $c, start: 0.2, end: 0.7}", c=source)
    assert_allclose(result["linear"], result["position"] @ SLOPE, atol=1e-5)
    for before, after in zip(paths_of(source), paths_of(result), strict=True):
        assert_allclose(at(after, np.linspace(0, 1, 9)), at(before, np.linspace(0.2, 0.7, 9)), atol=1e-5)


def test_rounding_neither_adds_a_step_far_away_nor_opens_a_whole_round():
    line = "{type: line_curve, start: [100, 0, 0], end: [100.3, 0, 0]}"
    assert made(f"{{type: resample_curves, geometry: {line}, spacing: 0.1}}").curves.size == 4
    for tenths in range(10):
        whole = f"geometry: {{type: circle_curve}}, start: {tenths / 10}, end: {tenths / 10} + 1"
        assert made(f"{{type: trim_curves, {whole}}}").attributes("curves", "curve")["closed"][0]


def test_a_fillet_rounds_a_corner_whose_point_is_doubled():
    node = "{type: fillet_curves, geometry: $c}"
    plain = made(node, c=curves(square(1), closed=True))
    doubled = made(node, c=curves(square(1)[[0, 1, 1, 2, 3, 0]], closed=True))
    assert_array_equal(doubled["position"], plain["position"])


@pytest.mark.parametrize("x", [-0.5, 0, 0.5])
@pytest.mark.parametrize("y", [-0.5, 0, 0.5])
def test_a_hole_may_touch_its_outline(x, y):
    filled = made("{type: fill_curves, curves: $c}", c=curves(square(1), square(0.5, 0, (x, y)), closed=True))
    assert_allclose(area_vector_of(filled), [0, 0, 3])
    assert made("$size.area", "size: {type: measure_mesh, geometry: $m}", m=filled) == pytest.approx(3)


def test_a_stretch_of_a_closed_curve_may_lead_past_its_start():
    for sockets in ("start: 0.875, end: 0.125", "start: -0.125, end: 0.125", "start: 0.875, end: 1.125"):
        result = made(f"{{type: trim_curves, geometry: $c, {sockets}}}", c=curves(square(1), closed=True))
        assert_array_equal(paths_of(result)[0], [[-1, 0, 0], [-1, -1, 0], [0, -1, 0]])
    assert made("{type: trim_curves, geometry: {type: line_curve}, start: 0.8, end: 0.1}").curves.size == 1


def catmull_rom(points, shares):
    """Barry and Goldman's pyramid, between the middle two of four points."""
    knots = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1) ** 0.5)])
    t = (knots[1] + shares * (knots[2] - knots[1]))[:, None]

    def mix(a, b, i, j):
        return a + (b - a) * (t - knots[i]) / (knots[j] - knots[i])

    a = [mix(points[i], points[i + 1], i, i + 1) for i in range(3)]
    return mix(mix(a[0], a[1], 0, 2), mix(a[1], a[2], 1, 3), 1, 2)


@pytest.mark.parametrize("seed", SEEDS)
def test_interpolation_is_a_centripetal_spline(seed):
    source = random_curves(seed, repeats=False)
    result = made("{type: interpolate_curves, geometry: $c, count: 4}", c=source)
    for before, after in zip(paths_of(source), paths_of(result), strict=True):
        closed = len(before) > 3 and (before[0] == before[-1]).all()
        ends = (before[-2], before[1]) if closed else (2 * before[0] - before[1], 2 * before[-1] - before[-2])
        padded = np.vstack([ends[0], before, ends[1]])
        spans = [catmull_rom(padded[i:][:4], np.arange(4) / 4) for i in range(len(before) - 1)]
        assert_allclose(after, np.vstack([*spans, before[-1]]), atol=1e-5)
    assert np.isfinite(
        made("{type: interpolate_curves, geometry: $c}", c=random_curves(seed))["position"]
    ).all()


def test_fillets_are_arcs_and_shrink_until_they_meet():
    def path(radius):
        node = f"{{type: fillet_curves, geometry: $c, radius: {radius}, count: 6}}"
        return paths_of(made(node, c=curves(square(1), closed=True)))[0]

    assert along(path(0.25))[-1] == pytest.approx(4 * 1.5 + 24 * 0.5 * np.sin(np.pi / 24))
    assert len(path(5)) == 24 + 1
    assert_allclose(np.linalg.norm(path(5), axis=1), 1, atol=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
def test_fillets_keep_the_ends_and_never_lengthen(seed):
    source = random_curves(seed)
    result = made("{type: fillet_curves, geometry: $c, radius: index % 3 * 0.7}", c=source)
    for before, after in zip(paths_of(source), paths_of(result), strict=True):
        assert along(after)[-1] <= along(before)[-1] + 1e-5
        assert (before[0] == before[-1]).all() or (after[[0, -1]] == before[[0, -1]]).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_measures(seed):
    source = random_curves(seed)
    result = made("{type: measure_curves, geometry: $c}", c=source)
    each = result.attributes("curves", "curve")
    assert_allclose(each["length"], [along(path)[-1] for path in paths_of(source)], rtol=1e-6)
    assert_allclose(
        result["along"],
        np.concatenate([along(path)[:size] for path, size in zip(paths_of(source), each[".points"])]),
        rtol=1e-6,
    )
    lengths = np.repeat(each["length"], each[".points"])
    assert_allclose(result["factor"] * lengths, result["along"], rtol=1e-6)
    assert_allclose(
        turned(result["rotation"], [1, 0, 0])[lengths > 0], result["tangent"][lengths > 0], atol=1e-6
    )


def test_frames_stay_upright_on_a_level_path_and_do_not_twist_on_a_helix():
    level = made(
        "{type: measure_curves, geometry: $c}", c=curves(square(1), square(1)[::-1], closed=[True, False])
    )
    assert_allclose(turned(level["rotation"], [0, 0, 1]), [[0, 0, 1]] * 8, atol=1e-6)
    t = np.linspace(0, 6, 600)
    helix = made("{type: measure_curves, geometry: $c}", c=curves(np.stack([np.cos(t), np.sin(t), t], -1)))
    up, inwards = turned(helix["rotation"], [0, 0, 1]), -np.stack([np.cos(t), np.sin(t), 0 * t], -1)
    angle = np.unwrap(np.arctan2((up * np.cross(helix["tangent"], inwards)).sum(1), (up * inwards).sum(1)))
    # Against Frenet's frame, one without twist turns back by the torsion, which is 1/2, times the length.
    assert angle[-2] - angle[1] == pytest.approx(-0.5 * np.sqrt(2) * (t[-2] - t[1]), abs=1e-3)


def test_the_frames_of_a_closed_curve_meet():
    t = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    knot = np.stack([np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)], -1)
    up = turned(
        made("{type: measure_curves, geometry: $c}", c=curves(knot, closed=True))["rotation"], [0, 0, 1]
    )
    assert np.linalg.norm(up - np.roll(up, 1, 0), axis=1).max() < 0.08


@pytest.mark.parametrize("seed", SEEDS)
def test_sampling_and_the_nearest_place_agree_with_brute_force(seed):
    source, random = random_curves(seed), np.random.default_rng(seed)
    paths = paths_of(source)
    asked = scree.Geometry.from_points(
        random.normal(size=(60, 3)) * 2,
        {"factor": random.random(60), "which": random.integers(0, len(paths), 60)},
    )
    fields = instance_of(
        "place: $at.position, value: $at.value, tangent: $at.tangent, turn: $at.rotation, "
        "gap: $near.distance, nearest: $near.position, factor: $near.factor, which: $near.curve",
        "at: {type: sample_curve, curves: $c, factor: f@factor, curve: i@which, value: f@linear}, "
        "near: {type: nearest_curve, curves: $c}",
        c=source,
    ).evaluate()
    got = {name: asked.points.evaluate(fields[name]) for name in fields}
    assert_allclose(
        got["place"], [at(paths[i], f) for i, f in zip(asked["which"], asked["factor"])], atol=1e-5
    )
    assert_allclose(got["value"], got["place"] @ SLOPE, atol=1e-5)
    moves = got["tangent"].any(1)
    assert_allclose(turned(got["turn"], [1, 0, 0])[moves], got["tangent"][moves], atol=1e-6)

    a, b = (
        np.concatenate([np.vstack([path, path[-1]])[part] for path in paths])
        for part in (np.s_[:-1], np.s_[1:])
    )
    way = asked["position"][:, None] - a
    shares = np.clip((way * (b - a)).sum(2) / np.maximum(((b - a) ** 2).sum(1), 1e-30), 0, 1)
    assert_allclose(got["gap"], np.linalg.norm(way - shares[..., None] * (b - a), axis=2).min(1), atol=1e-5)
    assert_allclose(got["nearest"], [at(paths[i], f) for i, f in zip(got["which"], got["factor"])], atol=1e-4)


def test_a_factor_goes_round_a_closed_curve_and_a_missing_curve_is_an_error():
    node = "{type: sample_curve, curves: {type: circle_curve, count: 4}, factor: 2.25, curve: %d}"
    assert_array_equal(made(node % 0), [0, 1, 0])
    assert "the curves run from 0 to 0" in error_of(node % 1)
    assert "no curves to sample" in error_of("{type: sample_curve, curves: empty, factor: 0}")


@pytest.mark.parametrize("seed", SEEDS)
def test_a_sweep_is_closed_and_carries_attributes(seed):
    source = random_curves(seed)
    each = source.attributes("curves", "curve")
    each["number"] = np.arange(each.size)
    tubes = made("{type: curves_to_mesh, curves: $c, segments: 5}", c=source)
    assert is_closed(tubes)
    long = [i for i, path in enumerate(paths_of(source)) if along(path)[-1] > 0]
    assert sorted(set(tubes.attributes("mesh", "face")["number"])) == long
    assert_allclose(tubes["linear"][::5], tubes["position"].reshape(-1, 5, 3).mean(1) @ SLOPE, atol=1e-5)
    uv = tubes.attributes("mesh", "corner")["uv"]
    assert uv.min() == 0 and uv.max() == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_a_mitered_sweep_holds_its_area_times_its_length_however_the_profile_runs(seed):
    path = np.cumsum(np.random.default_rng(seed).normal(size=(6, 3)) + [3, 0, 0], 0)
    hollow = curves(square(0.2)[:: 1 - 2 * (seed % 2)], square(0.1)[:: 1 - seed // 2 % 2 * 2], closed=True)
    pipe = made("{type: curves_to_mesh, curves: $c, profile: $p}", c=curves(path), p=hollow)
    assert is_closed(pipe)
    assert volume_of(pipe) == pytest.approx((0.16 - 0.04) * along(path)[-1], rel=1e-4)


def test_a_profile_stands_upright_and_an_open_one_gives_a_ribbon():
    ribbon = made(
        "{type: curves_to_mesh, curves: {type: line_curve, end: [5, 0, 0]}, "
        "profile: {type: line_curve, end: [1, 2, 0]}}"
    )
    assert_allclose(ribbon["position"], [[0, 0, 0], [0, 1, 2], [5, 0, 0], [5, 1, 2]])
    assert not is_closed(ribbon)
    assert (
        made(
            "$caps.count",
            "tube: {type: curves_to_mesh, curves: {type: line_curve}}, "
            "caps: {type: statistic, geometry: $tube, domain: face, selection: $tube.cap}",
        )
        == 2
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_filling_nests_holes_and_islands_in_any_order_and_direction(seed):
    random = np.random.default_rng(seed)
    rings = [
        square(8),
        square(3, 0, (-4, 0)),
        square(1, 0, (-4, 0)),
        square(2, 0, (4, 4)),
        square(1, 5),
        square(1, 0, (20, 0)),
    ]
    rings = [rings[i][:: random.choice([1, -1])] for i in random.permutation(len(rings))]
    filled = made("{type: fill_curves, curves: $c}", c=curves(*rings, closed=True))
    assert_allclose(area_vector_of(filled), [0, 0, 256 - 36 + 4 - 16 + 4 + 4])
    assert_allclose(filled["linear"], filled["position"] @ SLOPE, atol=1e-5)


def test_filling_takes_a_repeated_end_as_closed_and_warns_of_open_curves():
    ring = square(1)[[0, 1, 2, 3, 0]][:, [2, 0, 1]]
    assert_allclose(area_vector_of(made("{type: fill_curves, curves: $c}", c=curves(ring))), [4, 0, 0])
    assert "1 of the curves are open" in warnings_of("{type: fill_curves, curves: $c}", c=curves(square(1)))


def test_points_become_curves_by_group_and_order():
    result = made(
        "{type: points_to_curves, points: {type: points, count: 5, position: [index, 0, 0]}, "
        "by: index % 2, order: -index, closed: index == 4}"
    )
    assert [path[:, 0].tolist() for path in paths_of(result)] == [[4, 2, 0, 4], [3, 1]]
    points = made("{type: curves_to_points, curves: $c}", c=result)
    assert points.points["id"].tolist() == [4, 2, 0, 3, 1] and points["curve"].tolist() == [0, 0, 0, 1, 1]


@pytest.mark.parametrize("seed", SEEDS)
def test_chains_use_each_edge_once_and_end_only_at_junctions(seed):
    edges = np.random.default_rng(seed).integers(0, 14, (14, 2))
    linked = scree.Geometry.from_points(np.arange(14)[:, None] * [1, 0, 0], edges=edges)
    paths = [
        path[:, 0].astype(int).tolist()
        for path in paths_of(made("{type: mesh_to_curves, mesh: $m}", m=linked))
    ]
    distinct = {tuple(sorted(edge)) for edge in edges.tolist() if edge[0] != edge[1]}
    assert sorted(tuple(sorted(pair)) for path in paths for pair in zip(path, path[1:])) == sorted(distinct)
    degrees = np.bincount(np.ravel(list(distinct)))
    for path in paths:
        assert (degrees[path[1:-1]] == 2).all()
        assert path[0] == path[-1] or (degrees[[path[0], path[-1]]] != 2).all()


def test_general_nodes_keep_curves_whole():
    source = curves(*(np.array(xs)[:, None] * [1, 0, 0] for xs in ([0, 1, 2], [3], [4, 5])))

    def xs(node, nodes=""):
        return [path[:, 0].tolist() for path in paths_of(made(node, nodes, c=source))]

    assert xs("{type: delete, geometry: $c, selection: index % 2 == 1}") == [[0, 2], [4]]
    assert xs("{type: delete, geometry: $c, domain: curve, selection: position.x < 2}") == [[3], [4, 5]]
    assert xs("{type: duplicate_points, geometry: $c, count: index % 3}") == [[1, 2, 2], [4, 5, 5]]
    assert xs("{type: reorder, geometry: $c, order: 5 - index}") == [[5, 4], [3], [2, 1, 0]]
    assert xs("{type: join_geometry, geometry: [{type: line_curve}, $c]}") == [[0, 0], [0, 1, 2], [3], [4, 5]]
    assert xs("{type: transform_geometry, geometry: $c, scale: 2}") == [[0, 2, 4], [6], [8, 10]]
    assert xs("{type: merge_by_distance, geometry: $c, distance: 1}") == [[0, 2], [3], [4]]
    assert xs("{type: blur_attribute, geometry: $c, values: {position: position}}") == [
        [0.5, 1, 1.5],
        [3],
        [4.5, 4.5],
    ]
    assert xs("{type: particle_collision, geometry: $c, radius: 1}") == [[0, 1, 2], [3], [4, 5]]
    each = "{type: for_each, geometry: $c, %s, outputs: {geometry: $element}}"
    assert xs(each % "domain: curve, selection: index != 1") == [[0, 1, 2], [4, 5]]
    assert xs(each % "by: index % 2") == [[0, 2], [4], [1], [3], [5]]
    assert "would part the points of curve 0" in error_of(
        "{type: reorder, geometry: $c, order: (index + 1) % 6}", c=source
    )
    assert "curves_to_points" in error_of("{type: add_edges, geometry: $c, to: 0}", c=source)


def test_mistakes_name_the_way_out():
    assert "points_to_curves" in error_of("{type: measure_curves, geometry: {type: points}}")
    assert "mesh_to_curves" in error_of("{type: curves_to_mesh, curves: {type: box_mesh}}")
    assert "curves_to_mesh" in error_of("{type: extrude, geometry: {type: line_curve}}")
    assert "raise `spacing`" in error_of(
        "{type: resample_curves, geometry: {type: line_curve}, spacing: 1e-12}"
    )
    assert "domain: curve" in warnings_of(
        "{type: set_attributes, geometry: {type: line_curve}, values: {b@closed: true}}"
    )
    with pytest.raises(scree.InvalidError, match="the curves have 3 points"):
        scree.Geometry.from_curves(square(1), point_counts=[3])


@pytest.mark.parametrize("extension", ["obj", "ply", "glb"])
def test_files_give_the_same_curves_back(tmp_path, extension):
    source = curves(square(1), square(2)[::-1], closed=[True, False])
    source.write(tmp_path / f"curves.{extension}")
    result = made(
        f"{{type: mesh_to_curves, mesh: {{type: read_geometry, path: {tmp_path}/curves.{extension}}}}}"
    )
    assert [path.tolist() for path in paths_of(result)] == [path.tolist() for path in paths_of(source)]
