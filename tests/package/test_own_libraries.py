"""In a host that has its own Embree, Bullet or Jolt, each side keeps to its own."""

import re
import sys
from pathlib import Path

import pytest

from conftest import BUILD, HERE, ROOT, conda_prefix, run

# It casts rays, builds hulls and steps a world.
GRAPH = """
scree: 1
nodes:
  ground: {type: grid_mesh, size: 10}
  hit: {type: raycast, mesh: $ground}
  boxes:
    type: rigid_bodies
    points: {type: points, count: 3, position: [index * 2, 0, 5]}
    position: $hit.position + vec(0, 0, 1)
    shape: {type: convex_hull_shape, geometry: {type: box_mesh}}
  floor: {type: rigid_bodies, shape: {type: mesh_shape, geometry: $ground}, motion: static}
outputs:
  scene: {type: time_step, geometry: {type: physics_world, bodies: [$boxes, $floor]}, delta_time: 1}
"""
C_HOST = r"""
#include <scree/scree.h>
int main(int count, char** words) {
  scree_program* program;
  scree_instance* instance;
  const scree_instance_options options = {.size = sizeof options, .engine = words[1]};
  const scree_named_path files[] = {{"scene", "host.csv"}, {0}};
  if (scree_compile("graph.yaml", 0, 0, &program) || scree_instance_new(program, &options, &instance) ||
      scree_instance_write(instance, files, 1, 1, 0)) return 1;
  scree_instance_free(instance);
  scree_program_free(program);
}
"""
PYTHON_HOST = """
import ctypes, sys
engine, order = sys.argv[1:]
if order == "first":
    ctypes.CDLL("./libown.so", ctypes.RTLD_GLOBAL)
import scree
instance = scree.Instance(scree.Program("graph.yaml"), engine=engine).evaluate()
if order == "last":
    ctypes.CDLL("./libown.so", ctypes.RTLD_GLOBAL)
instance.close()
scree.Instance(scree.Program("graph.yaml"), engine=engine).write("host.csv")
"""
PYTHON = {"PYTHONPATH": str(ROOT / "tools/python"), "SCREE_LIBRARY": str(BUILD / "lib/libscree.so.1")}
SCREE = [f"-I{ROOT}/runtime/api/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lscree"]


def embree_4():
    folder = conda_prefix("embree4", "embree=4")
    # Like Blender, such a host brings its own TBB and C++ library.
    flags = ["-DEMBREE", f"-I{folder}/include", f"-L{folder}/lib", "-lembree4"]
    return "bullet", flags, {"LD_LIBRARY_PATH": str(folder / "lib")}


def bullet(suffix):
    names = ["BulletDynamics", "BulletCollision", "LinearMath"]
    return "bullet", ["-DBULLET", *(f"-l{name}{suffix}" for name in names)], {}


def jolt():
    if "engine jolt" not in run(BUILD / "bin/scree", "--version"):
        pytest.skip("Jolt is not built in")
    return "jolt", ["-DJOLT", f"-L{ROOT}/.deps/jolt/lib", "-lJolt"], {
        "LD_LIBRARY_PATH": str(ROOT / ".deps/jolt/lib")}


LIBRARIES = {"embree_4": embree_4, "single_bullet": lambda: bullet(""),
             "double_bullet": lambda: bullet("-float64"), "jolt": jolt}


@pytest.fixture(autouse=True)
def files(outside_the_checkout):
    Path("graph.yaml").write_text(GRAPH)
    Path("host.c").write_text(C_HOST)


def check_result(engine):
    run(BUILD / "bin/scree", "run", "graph.yaml", "--engine", engine, "-o", "alone.csv")
    assert Path("host.csv").read_text() == Path("alone.csv").read_text()


@pytest.mark.parametrize("order", ["first", "last"])
@pytest.mark.parametrize("library", LIBRARIES)
def test_a_c_host(library, order):
    engine, flags, env = LIBRARIES[library]()
    run("cc", "host.c", HERE / "own_libraries.c", "-Wl,--no-as-needed",
        *(flags + SCREE if order == "first" else SCREE + flags), env=env)
    run("./a.out", engine, env=env)
    check_result(engine)


@pytest.mark.parametrize("order", ["first", "last"])
@pytest.mark.parametrize("library", LIBRARIES)
def test_a_python_host(library, order):
    engine, flags, env = LIBRARIES[library]()
    run("cc", "-shared", "-fPIC", HERE / "own_libraries.c", "-Wl,--no-as-needed", *flags, "-o", "libown.so")
    run(sys.executable, "-B", "-c", PYTHON_HOST, engine, order, env={**PYTHON, **env})
    check_result(engine)


def test_a_host_with_its_own_malloc():
    run("cc", "-fsanitize=address", "host.c", *SCREE)
    run("./a.out", "bullet", env={"ASAN_OPTIONS": "detect_leaks=0"})
    check_result("bullet")


def test_only_the_runtimes_and_tbb_are_shared_with_a_host():
    ours = [BUILD / "bin/scree", BUILD / "lib/libscree.so.1", *BUILD.glob("lib/scree/*.so*")]
    needed = re.findall(r"NEEDED.*\[(?:lib)?(.*?)[.-]", run("readelf", "-d", *ours))
    assert set(needed) <= {"scree", "ld", "c", "m", "dl", "pthread", "gcc_s", "stdc++", "tbb"}

    def defined(files):
        return {line.split()[-1].partition("@")[0] for file in files
                for line in run("nm", "--dynamic", "--defined-only", file).splitlines()}

    loaded = re.findall(r"=> (/\S+)", run("ldd", BUILD / "lib/libscree.so.1"))
    runtimes = defined(path for path in loaded if "libscree" not in Path(path).name)
    assert {name for name in defined(ours) - runtimes if not name.startswith("scree_")} == set()
