"""Piles of bodies that are smaller than the engines' usual margins."""
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import scree

RADIUS = 0.004
PILE = scree.Program(text="""
scree: 1
frames: {end: 12}
inputs: {r: {type: float}}
nodes:
  lattice: vec(index % 8 - 3.5, index // 8 % 8 - 3.5, index // 64 + 0.6)
  balls:
    type: rigid_bodies
    points: {type: points, count: 256}
    position: ($lattice * 2.1 + random_vector(-0.04, 0.04, 1)) * $r
    shape: {type: sphere_shape, radius: $r}
    can_sleep: false
  bin:
    type: rigid_bodies
    shape: {type: mesh_shape, geometry: {type: box_mesh, size: 20 * $r}}
    position: vec(0, 0, 10 * $r)
    motion: static
  thin: {type: box_shape, size: [1, 1, 0.01]}
  plate: {type: rigid_bodies, shape: $thin, position: [2, 0, -0.005], motion: static}
  crate: {type: rigid_bodies, shape: {type: box_shape, size: 0.2}, position: [2, 0, 5], velocity: [0, 0, -15]}
  sim:
    type: simulation
    state: {world: {type: physics_world, bodies: [$balls, $crate, $bin, $plate]}}
    next: {world: {type: time_step, geometry: $world}}
outputs: {scene: $sim.world}
""")


def places(**options):
    return scree.Instance(PILE, {"r": RADIUS}, **options).evaluate()["scene"].physics["position"]


@pytest.mark.parametrize("engine", [None, "bullet"])
def test_they_stay_in_their_bin_and_apart_and_a_fast_crate_beside_them_lands(engine):
    found = places(engine=engine, threads=2)
    balls = found[:256] / RADIUS
    assert abs(balls[:, :2]).max() < 9.2 and 0.7 < balls[:, 2].min() and balls[:, 2].max() < 8
    gaps = np.linalg.norm(balls[:, None] - balls, axis=2) + 9 * np.eye(256)
    assert gaps.min() > 1.7 and gaps.min(1).mean() > 1.93
    assert found[256] == pytest.approx([2, 0, 0.1], abs=0.02)
    assert_array_equal(places(engine=engine, threads=1), found)
