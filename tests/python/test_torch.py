"""The PyTorch layers and the plain search, against brute force."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
import torch
from numpy.testing import assert_array_equal

import scree
from scree.torch import ParticleCollision, ReorderData


def lattice(seed, *shape):
    """Multiples of 1/64, whose squared distances are exact, so that no pair is in doubt."""
    return torch.from_numpy(np.random.default_rng(seed).integers(-32, 32, shape) / 64).float()


def assert_lists(neighbors, points, queries, radius, include_self=True):
    neighbors, points, queries = map(np.asarray, (neighbors, points, queries))
    near = ((queries[:, :, None].astype(float) - points[:, None]) ** 2).sum(3) <= radius ** 2
    if not include_self:
        near &= ~np.eye(points.shape[1], dtype=bool)
    assert near.sum() > near.shape[0] * near.shape[1]
    for rows, wanted in zip(neighbors, near):
        for row, flags in zip(rows, wanted):
            assert sorted(row[:flags.sum()]) == list(np.flatnonzero(flags))
            assert (row[flags.sum():] == -1).all()


@pytest.mark.parametrize("has_queries", [False, True])
@pytest.mark.parametrize("has_data", [False, True])
@pytest.mark.parametrize("ndim", range(1, 9))
def test_the_layer_agrees_with_brute_force(ndim, has_data, has_queries):
    locs, radius = lattice(ndim, 3, 200, ndim), ndim * 5 / 64
    data = lattice(9, 3, 200, 5) if has_data else None
    qlocs = lattice(10, 3, 70, ndim) * 1.25 if has_queries else None
    *moved, idxs, neighbors = ParticleCollision(ndim, radius)(locs, data, qlocs)
    assert (idxs.shape, neighbors.shape) == ((3, 200), (3, 70 if has_queries else 200, 128))
    assert len(moved) == 1 + has_data and (idxs.sort().values == torch.arange(200)).all()
    for after, before in zip(moved, (locs, data)):
        assert all(torch.equal(after[b], before[b][idxs[b]]) for b in range(3))
    assert_lists(neighbors, moved[0], qlocs if has_queries else moved[0], radius)


@pytest.mark.parametrize("max_grid_dim", [1, 3, 96])
def test_a_particle_can_leave_itself_out_but_not_its_twin(max_grid_dim):
    locs = lattice(0, 2, 150, 2).repeat(1, 2, 1)
    moved, _, neighbors = ParticleCollision(2, 0.125, max_grid_dim, 64, False)(locs)
    assert_lists(neighbors, moved, moved, 0.125, include_self=False)


def test_particles_of_one_cell_follow_each_other():
    clumps = torch.arange(300) % 7
    locs = (clumps[:, None] * torch.tensor([3.0, -2, 1]))[None]
    _, idxs, _ = ParticleCollision(3, 0.5)(locs)
    assert len(torch.unique_consecutive(clumps[idxs[0]])) == 7


def test_a_full_row_keeps_the_nearest_and_warns():
    locs = torch.arange(10.0).reshape(1, 10, 1)
    with pytest.warns(RuntimeWarning, match="max_collisions = 3"):
        moved, _, neighbors = ParticleCollision(1, 20, max_collisions=3)(locs, qlocs=locs[:, 5:6])
    assert sorted(moved[0, neighbors[0, 0], 0].tolist()) == [4, 5, 6]


def test_reordering_goes_there_and_back():
    locs, data = lattice(1, 2, 50, 3), torch.arange(200).reshape(2, 50, 2)
    moved, moved_data, idxs, _ = ParticleCollision(3, 0.1)(locs, data)
    assert not torch.equal(moved, locs) and torch.equal(ReorderData()(idxs, locs), moved)
    assert all(map(torch.equal, ReorderData(reverse=True)(idxs, moved, moved_data), (locs, data)))


def test_gradients_pass_through_the_reordering():
    locs, data = (torch.rand(2, 12, k, dtype=torch.float64, generator=torch.Generator().manual_seed(k),
                             requires_grad=True) for k in (3, 2))
    layer = ParticleCollision(3, 0.3)
    assert torch.autograd.gradcheck(lambda *tensors: layer(*tensors)[:2], (locs, data))
    idxs = layer(locs)[1]
    for reverse in False, True:
        assert torch.autograd.gradcheck(lambda *tensors: ReorderData(reverse)(idxs, *tensors), (locs, data))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float64])
def test_any_floating_type_and_any_strides(dtype):
    locs = lattice(2, 3, 90, 2).to(dtype).permute(2, 1, 0)
    moved, _, neighbors = pickle.loads(pickle.dumps(ParticleCollision(3, 0.25)))(locs)
    assert moved.dtype == dtype
    assert_lists(neighbors, moved.double(), moved.double(), 0.25)


@pytest.mark.parametrize("batches, count, queries", [(0, 5, 2), (2, 0, 3), (2, 5, 0)])
def test_nothing_to_search(batches, count, queries):
    _, idxs, neighbors = ParticleCollision(2, 1)(torch.zeros(batches, count, 2),
                                                 qlocs=torch.zeros(batches, queries, 2))
    assert (idxs.shape, neighbors.shape) == ((batches, count), (batches, queries, 128))
    assert (neighbors == -1).all()


LAYER, LOCS = ParticleCollision(3, 0.1), torch.zeros(2, 4, 3)
IDXS = torch.arange(4).repeat(2, 1)


@pytest.mark.parametrize("mistake, message", [
    (lambda: LAYER(LOCS[0]), r"'locs' has the shape \(4, 3\), and needs \(B, N, 3\)"),
    (lambda: LAYER(LOCS[..., :2]), r"needs \(B, N, 3\)"),
    (lambda: LAYER(LOCS, LOCS[:, :3]), r"'data' has the shape \(2, 3, 3\), and needs \(2, 4, K\)"),
    (lambda: LAYER(LOCS, qlocs=LOCS[:1]), r"'qlocs' .* needs \(2, M, 3\)"),
    (lambda: LAYER(LOCS.long()), "'locs' takes floating-point numbers, not torch.int64"),
    (lambda: LAYER(LOCS.numpy()), "'locs' must be a torch.Tensor, not ndarray"),
    (lambda: LAYER(LOCS.to("meta")), r"'locs' is on the device meta.*locs.cpu\(\)"),
    (lambda: LAYER(LOCS, LOCS.to("meta")), "'data' is on the device meta, but 'locs' is on cpu"),
    (lambda: LAYER(LOCS.index_fill(1, torch.tensor(2), np.nan)), "point 2 of batch 0 is not finite"),
    (lambda: torch.jit.trace(LAYER, LOCS), "cannot be traced"),
    (lambda: ParticleCollision(9, 1), "'ndim' must be from 1 to 8"),
    (lambda: ParticleCollision(3, 0), "radius"),
    (lambda: ParticleCollision(3, 1, max_grid_dim=0), "'max_grid_dim' must be at least 1"),
    (lambda: ParticleCollision(3, 1, max_collisions=-1), "'max_collisions' must be at least 1"),
    (lambda: ReorderData()(IDXS.float(), LOCS), "'idxs' takes integers"),
    (lambda: ReorderData()(IDXS[:1], LOCS), r"needs \(2, 4\)"),
    (lambda: ReorderData()(IDXS + 1, LOCS), "every index from 0 to 3 once"),
    (lambda: ReorderData(True)(IDXS // 2, LOCS), "every index from 0 to 3 once"),
    (lambda: scree.find_neighbors(np.zeros(5), 1), r"needs \(n, d\)"),
    (lambda: scree.find_neighbors(np.zeros((5, 9)), 1), "1 to 8 dimensions"),
    (lambda: scree.find_neighbors([["a"]], 1), "takes numbers"),
    (lambda: scree.find_neighbors(np.zeros((5, 2)), 1, queries=np.zeros((5, 3))), "only their counts"),
])
def test_a_mistake_is_named(mistake, message):
    with pytest.raises((scree.InvalidError, TypeError), match=message):
        mistake()


def test_the_plain_function_keeps_the_order_and_the_detail_of_far_points():
    points = lattice(3, 400, 3).double().numpy() + [4e6, 5e8, 0]
    neighbors, order = scree.find_neighbors(points, 0.125)
    assert_array_equal(order, np.arange(400))
    assert_lists([neighbors], [points], [points], 0.125)


def test_tensors_make_geometry():
    corners = torch.eye(3)
    assert_array_equal(scree.Geometry.from_points(corners, edges=torch.tensor([[0, 1]]))["position"], corners)
    assert scree.Geometry.from_mesh(corners, torch.tensor([[0, 2, 1]])).faces()[0].tolist() == [0, 2, 1]


def test_pytorch_is_optional():
    code = ("import sys; sys.modules['torch'] = None; import scree\n"
            "print(scree.find_neighbors([[0], [1]], 2, max_collisions=2).neighbors.sum())\n"
            "import scree.torch")
    done = subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, text=True)
    assert done.stdout == "2\n" and "scree.torch needs PyTorch" in done.stderr
