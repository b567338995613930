"""Subdivision agrees with Blender's, and the height maps that Blender saves keep their precision."""
import json

import numpy
import pytest
from launch import run_blender
from numpy.testing import assert_allclose

SHEET = "{type: grid_mesh, size: 3, columns: 4, rows: 3}"
HOLED = f"{{type: delete, geometry: {SHEET}, domain: face, selection: index == 5}}"
# Deleting the corner's point leaves no edge without a face, which Blender would move to its limit.
TORN = f"{{type: delete, geometry: {HOLED}, selection: position.x + position.y > 2.9}}"
# A cage, a crease for its edges, and the sockets that are not at their defaults.
CASES = {
    "box": ("{type: box_mesh}", "0", {"levels": 3}),
    "cone": ("{type: cone_mesh, segments: 7}", "0", {"levels": 2}),
    "triangles": ("{type: ico_sphere_mesh, levels: 1}", "0", {}),
    "torus": ("{type: torus_mesh, radius: 2, tube_radius: 1, segments: 5, rings: 3}", "0", {"levels": 2}),
    "borders": (TORN, "0", {"levels": 2}),
    "kept_corners": (TORN, "0", {"levels": 2, "keep_corners": True}),
    "sharp": ("{type: cylinder_mesh, segments: 5}", "index % 3 == 0", {"levels": 2}),
    "half_sharp": ("{type: cylinder_mesh, segments: 5}", "index % 6 / 10", {"levels": 3}),
    "creased_border": (SHEET, "index % 5 / 4", {"levels": 2}),
    "flat": ("{type: cone_mesh, segments: 5}", "0", {"levels": 2, "smooth": False}),
}
GRAPH = """scree: 1
nodes:
  shaken: {type: set_attributes, geometry: %s, values: {position: "position + random_vector(-0.1, 0.1)"}}
  cage: {type: set_attributes, geometry: $shaken, domain: edge, values: {f@crease: %s}}
outputs:
  cage: $cage
  finer: {type: subdivide, geometry: $cage, crease: f@crease, levels: %d, smooth: %s, keep_corners: %s}
"""
# The error that each kind of file may add to a height from 0 to 1.
IMAGES = {"PNG-BW-8-ZIP": 2 ** -8, "PNG-BW-16-ZIP": 2 ** -16, "PNG-RGBA-16-ZIP": 2 ** -16,
          "OPEN_EXR-BW-32-ZIP": 1e-6, "OPEN_EXR-RGB-32-PIZ": 1e-6, "OPEN_EXR-RGBA-16-RLE": 2 ** -11}


def plain(geometry):
    mesh = geometry["mesh"]
    return {"positions": mesh["point"]["position"], "faces": mesh["face"]["points"],
            "uvs": mesh["corner"]["uv"],
            "creases": list(zip(*(mesh["edge"][name] for name in ("point1", "point2", "crease"))))}


@pytest.fixture(scope="module")
def subdivided(scree, tmp_path_factory):
    """Our meshes and Blender's, by the name of the case."""
    folder = tmp_path_factory.mktemp("subdivided")
    ours, cages = {}, {}
    for name, (cage, crease, sockets) in CASES.items():
        sockets = {"levels": 1, "smooth": True, "keep_corners": False} | sockets
        (folder / "graph.yaml").write_text((GRAPH % (cage, crease, *sockets.values())).lower())
        outputs = json.loads(scree("run", folder / "graph.yaml", "--json"))["outputs"]
        ours[name], cages[name] = plain(outputs["finer"]), plain(outputs["cage"]) | sockets
    (folder / "meshes.json").write_text(json.dumps(cages))
    run_blender("subdivide_in_blender.py", folder / "meshes.json")
    return ours, json.loads((folder / "meshes.json").read_text())


def sides(mesh, numbers):
    """The texture coordinates at the start of each side, by the numbers of its two points."""
    ends = [(numbers[a], numbers[b]) for face in mesh["faces"] for a, b in zip(face, face[1:] + face[:1])]
    return {pair: uv[:2] for pair, uv in zip(ends, mesh["uvs"])}


@pytest.mark.parametrize("name", CASES)
def test_subdivision_gives_blenders_points_faces_and_uvs(subdivided, name):
    ours, theirs = (meshes[name] for meshes in subdivided)
    gaps = numpy.linalg.norm(numpy.array(ours["positions"])[:, None] - theirs["positions"], axis=2)
    assert gaps.shape[0] == gaps.shape[1]
    assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 1e-5
    found, expected = sides(ours, gaps.argmin(axis=1)), sides(theirs, range(len(gaps)))
    assert found.keys() == expected.keys()
    assert_allclose([found[side] for side in expected], list(expected.values()), atol=1e-5)


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    folder = tmp_path_factory.mktemp("images")
    run_blender("images_in_blender.py", folder, *IMAGES)
    return folder


@pytest.mark.parametrize("kind", IMAGES)
def test_a_height_map_from_blender_is_upright_and_keeps_its_bits(scree, images, kind):
    (images / "graph.yaml").write_text(f"""scree: 1
nodes:
  map: {{type: sample_image, path: {kind}, uv: [(index % 64 + 0.5) / 64, (index // 64 + 0.5) / 48, 0]}}
outputs:
  pixels: {{type: set_attributes, geometry: {{type: points, count: 3072}}, values: {{f@height: $map.value}}}}
""")
    heights = scree.scene(images / "graph.yaml", 1)["points"]["point"]["height"]
    assert_allclose(heights, numpy.arange(3072) / 3072, rtol=0, atol=IMAGES[kind])
