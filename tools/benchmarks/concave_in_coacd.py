"""Times CoACD at its defaults, for concave.cpp: python3 THIS FILE

The file has a mesh as two lines, of coordinates and of corners. It prints the seconds, and then each part:
its numbers of points and of triangles, its coordinates and its corners.
"""
import ctypes
import sys
import time
from ctypes import POINTER, Structure, c_bool, c_double, c_int, c_uint, c_uint64
from pathlib import Path


class Mesh(Structure):
    _fields_ = [("coordinates", POINTER(c_double)), ("points", c_uint64),
                ("corners", POINTER(c_int)), ("triangles", c_uint64)]


class Meshes(Structure):
    _fields_ = [("all", POINTER(Mesh)), ("count", c_uint64)]


path = Path(__file__).resolve().parents[2] / ".deps/coacd/lib/lib_coacd.so"
if not path.exists():
    sys.exit("there is no CoACD in .deps: `tools/setup bench` installs it, with micromamba, mamba or conda")
library = ctypes.CDLL(str(path))
library.CoACD_setLogLevel(b"off")
library.CoACD_run.restype = Meshes

coordinates, corners = (line.split() for line in Path(sys.argv[1]).read_text().splitlines())
mesh = Mesh((c_double * len(coordinates))(*map(float, coordinates)), len(coordinates) // 3,
            (c_int * len(corners))(*map(int, corners)), len(corners) // 3)
# As its header has them.
defaults = {
    "threshold": c_double(0.05), "max_convex_hull": -1, "preprocess_mode": 0, "prep_resolution": 50,
    "sample_resolution": 2000, "mcts_nodes": 20, "mcts_iteration": 150, "mcts_max_depth": 3,
    "pca": c_bool(False), "merge": c_bool(True), "decimate": c_bool(False), "max_ch_vertex": 256,
    "extrude": c_bool(False), "extrude_margin": c_double(0.01), "apx_mode": 0, "seed": c_uint(0),
    "real_metric": c_bool(False),
}
start = time.perf_counter()
parts = library.CoACD_run(ctypes.byref(mesh), *defaults.values())
print(time.perf_counter() - start)
for part in parts.all[:parts.count]:
    print(part.points, part.triangles, *part.coordinates[:3 * part.points],
          *part.corners[:3 * part.triangles])
