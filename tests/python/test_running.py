"""Programs, instances, and the Python that they call."""

import concurrent.futures
import ctypes
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest

import scree
from scree import _library

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("SCREE", ROOT / "build/bin/scree")
CANNONBALL = scree.GRAPHS / "examples/cannonball.yaml"
COUNTER = """
scree: 1
frames: {end: 10}
inputs: {step: {type: int, default: 1, max: 9, description: What a frame adds.}}
nodes: {sim: {type: simulation, state: {total: 0}, next: {total: $total + $step}}}
outputs: {total: $sim.total}
"""


def bits(instance, frame):
    return instance.evaluate(frame)["scene"].physics["position"].tobytes()


def test_the_version_is_the_same_everywhere():
    assert f'\nversion = "{scree.__version__}"' in (ROOT / "pyproject.toml").read_text()
    assert subprocess.check_output([PROGRAM, "--version"], text=True).split()[1] == scree.__version__


def test_the_structs_mirror_the_header(tmp_path):
    structs = {"scree" + re.sub("([A-Z])", r"_\1", name[1:]).lower(): struct
               for name, struct in vars(_library).items()
               if isinstance(struct, type) and ctypes.Structure in struct.__bases__}
    claims = [f"sizeof({name}) == {ctypes.sizeof(struct)}" for name, struct in structs.items()]
    claims += [f"offsetof({name}, {member}) == {getattr(struct, member).offset}"
               for name, struct in structs.items() for member, _ in struct._fields_]
    claims += [f"SCREE_{name.upper()} == {code}" for code, name in enumerate(_library.TYPES) if name]
    assert len(structs) > 10
    source = "#include <scree/scree.h>\n" + "".join(f'_Static_assert({each}, "{each}");\n' for each in claims)
    subprocess.run(["cc", "-fsyntax-only", "-I", ROOT / "runtime/api/include", "-xc", "-"], input=source,
                   text=True, check=True)


def test_the_package_shows_only_what_it_means_to():
    assert {name for name in dir(scree) if name[0] != "_"} - {"sweep", "torch"} == set(scree.__all__)
    for mistake in (scree.Program, scree.Field, scree.Neighbors, lambda: scree.Geometry(np.eye(3)),
                    lambda: scree.Geometry.from_points([], heat=[])):
        with pytest.raises(TypeError):
            mistake()


def test_a_program_describes_itself():
    program = scree.Program(text=COUNTER)
    step = program.inputs["step"]
    assert (step.type, step.default, step.min, step.max, step.required) == ("int", 1, -np.inf, 9, False)
    assert (program.frames, program.fps, list(program.outputs)) == (range(1, 11), 24, ["total"])
    assert program.parse("step", "8") == 8
    assert (step.default_text, program.outputs["total"].default_text) == ("1", None)


@pytest.mark.parametrize("text, kind, status", [
    ("outputs:\n  a: {type: ponts}\n  a: 1", scree.InvalidError, 2),
    ("outputs:\n  a: {type: points, position: v@absent}", scree.RunError, 1),
])
def test_errors_have_the_text_of_the_command_line(text, kind, status, tmp_path):
    (tmp_path / "bad.yaml").write_text("scree: 1\n" + text)
    done = subprocess.run([PROGRAM, "run", tmp_path / "bad.yaml"], capture_output=True, text=True)
    with pytest.raises(kind) as caught:
        scree.Instance(scree.Program(tmp_path / "bad.yaml")).evaluate()
    error = pickle.loads(pickle.dumps(caught.value))
    assert (done.returncode, done.stderr) == (status, f"{error}\n")
    assert error.diagnostics[0].line == 3
    assert any(each.notes for each in error.diagnostics) == ("note:" in done.stderr)


def test_warnings_and_the_profile_are_data_and_nothing_is_printed(capfd):
    instance = scree.Instance(scree.Program(text="""
scree: 1
nodes: {hits: {type: particle_collision, geometry: {type: points, count: 9}, radius: 1, max_collisions: 2}}
outputs: {near: $hits.neighbors}"""), profile=True).evaluate()
    assert [(each.line, "max_collisions" in each.text) for each in instance.warnings] == [(3, True)]
    assert ("hits", "particle_collision", 1) in [(row.node, row.type, row.runs) for row in instance.profile]
    assert instance.peak_memory > 0 and capfd.readouterr() == ("", "")


def test_the_locale_changes_nothing(tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de"], check=True)
    code = """if True:
        import locale, sys, scree
        locale.setlocale(locale.LC_ALL, sys.argv[1])
        print(locale.localeconv()["decimal_point"])
        graph = "{scree: 1, inputs: {g: {type: geometry}}, outputs: {g: $g, n: 1234.5 * 1.5}}"
        for path in "a.obj", "a.csv", "a.glb":
            scree.Geometry.from_mesh([[1234.5, 0, 0], [0, 1, 0], [0, 0, 1]], [[0, 1, 2]]).write(path)
            result = scree.Instance(scree.Program(text=graph), {"g": path}).evaluate()
            print(open(path, "rb").read(), result["n"], result["g"]["position"].max())"""
    plain, german = (subprocess.check_output([sys.executable, "-B", "-c", code, name], cwd=tmp_path,
                                             text=True,
                                             env={**os.environ, "LOCPATH": str(tmp_path)})
                     for name in ("C", "de"))
    assert plain.count("1851.75 1234.5") == 3 and german == "," + plain[1:]


def test_the_resolver_supplies_files_or_leaves_them_to_the_disk(tmp_path):
    (tmp_path / "b.csv").write_text("x,y,z\n2,0,0\n")
    files = {"main.yaml": "{scree: 1, outputs: {a: {type: read_geometry, path: a.csv}, "
                          "b: {type: read_geometry, path: b.csv}}}", "a.csv": b"x,y,z\n1,0,0\n"}
    program = scree.Program(tmp_path / "main.yaml", resolver=lambda path: files.get(Path(path).name))
    instance = scree.Instance(program).evaluate()
    assert [instance[name]["position"][0, 0] for name in "ab"] == [1, 2]
    with pytest.raises(scree.InvalidError, match="reading 'absent.yaml' failed: KeyError") as caught:
        scree.Program("absent.yaml", resolver=files.__getitem__)
    assert isinstance(caught.value.__cause__, KeyError)


def test_tuning_is_replayed_saved_and_restored():
    program = scree.Program(text=COUNTER)
    first, second = scree.Instance(program), scree.Instance(program)
    first.evaluate(3).set_from(4, "step", 5)
    assert [first.evaluate(frame)["total"] for frame in (5, 2, 6)] == [12, 1, 17]
    with pytest.raises(scree.Error):
        second.restore(b"not a saved instance")
    second.restore(first.save())
    assert (second["total"], second.evaluate(7)["total"], second.evaluate(4)["total"]) == (17, 22, 7)


def test_a_saved_instance_may_pass_two_gibibytes(monkeypatch):
    state = np.zeros(2**31 + 1, np.uint8)
    state[-1] = 7
    monkeypatch.setattr(_library.library, "scree_instance_save",
                        lambda _, sink, context: sink(context, state.ctypes.data, len(state)))
    saved = scree.Instance(scree.Program(text=COUNTER)).save()
    size, last = len(saved), saved[-1]
    assert (size, last) == (2**31 + 1, 7)


def test_a_bake_serves_the_next_instance_unless_it_is_stale(tmp_path):
    program = scree.Program(CANNONBALL)
    with scree.Instance(program, bake=tmp_path) as first:
        expected = bits(first, 6)
    with scree.Instance(program, bake=tmp_path, profile=True) as second:
        assert bits(second, 6) == expected and "time_step" not in [row.type for row in second.profile]
    with scree.Instance(program, {"speed": 9}, bake=tmp_path) as stale, pytest.raises(scree.Error,
                                                                                      match="speed"):
        stale.evaluate(6)
    replacing = scree.Instance(program, {"speed": 9}, bake=tmp_path, replace_stale=True)
    assert bits(replacing, 6) == bits(scree.Instance(program, {"speed": 9}), 6) != expected


def test_the_engine_is_the_one_that_was_asked_for(tmp_path):
    scree.Instance(scree.Program(CANNONBALL), engine="bullet").write(tmp_path / "a.glb", frames=range(9, 11))
    subprocess.run([PROGRAM, "run", CANNONBALL, "--engine", "bullet", "--frames", "9..10", "-o",
                    tmp_path / "b.glb"],
                   check=True)
    assert (tmp_path / "a.glb").read_bytes() == (tmp_path / "b.glb").read_bytes()
    with pytest.raises(scree.InvalidError, match="steam"):
        scree.Instance(scree.Program(CANNONBALL), engine="steam")


def test_a_picture_is_that_of_the_command_line(tmp_path):
    scene = scree.Instance(scree.Program(CANNONBALL)).evaluate(1)["scene"]
    scene.write(tmp_path / "a.png", size=(48, 32), camera=(6, 6, 3), look_at=(0, 0, 1), fov=50,
                color_by="mass")
    subprocess.run([PROGRAM, "run", CANNONBALL, "--frame=1", "--size=48x32", "--camera=6,6,3",
                    "--look-at=0,0,1",
                    "--fov=50", "--color-by=mass", "-o", tmp_path / "b.png"], check=True)
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()
    with pytest.raises(scree.Error, match="cannot write"):
        scene.write(tmp_path / "a.png/b.ply")


def test_instances_run_at_once_on_threads():
    program = scree.Program(CANNONBALL)
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda speed: bits(scree.Instance(program, {"speed": speed}), 10),
                                [9, 20] * 2))
    assert results[0] == results[2] != results[1] == results[3] == bits(scree.Instance(program,
                                                                                       {"speed": 20}), 10)


def test_progress_comes_on_the_callers_thread_and_may_stop_the_run():
    seen = []

    def progress(frame):
        seen.append((frame, threading.current_thread()))
        if frame == 4:
            raise LookupError

    instance = scree.Instance(scree.Program(text=COUNTER), progress=progress)
    with pytest.raises(LookupError):
        instance.evaluate()
    assert seen == [(frame, threading.current_thread()) for frame in range(1, 5)]
    assert instance.evaluate(3)["total"] == 2
    gone = weakref.ref(instance._handle)
    del instance
    assert gone() is None, "it is freed at once, and not by the garbage collector"


def endless(action):
    """An instance that would run for hours, and does something once it has started."""
    started = scree.Node("started", [], [scree.Socket("zero", "int")], lambda: action() or 0)
    return scree.Instance(scree.Program(nodes=[started], text="""
scree: 1
inputs: {n: {type: int, default: 2000000000}}
nodes:
  outer:
    type: repeat
    iterations: $n
    state: {a: {type: started}}
    nodes: {inner: {type: repeat, iterations: $n, state: {b: $a}, next: {b: $b + 1}}}
    next: {a: $inner.b}
outputs: {a: $outer.a}"""))


@pytest.mark.parametrize("way, raised", [("signal", KeyboardInterrupt), ("cancel", scree.Canceled)])
def test_ctrl_c_and_cancel_interrupt_and_leave_the_instance_usable(way, raised):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    actions = [lambda: os.kill(os.getpid(), signal.SIGINT) if way == "signal" else instance.cancel()]
    instance = endless(lambda: actions.pop()() if actions else None)
    with pytest.raises(raised):
        instance.evaluate()
    signal.signal(signal.SIGINT, previous)
    instance.set("n", 3)
    assert instance.evaluate()["a"] == 9


def test_limits_are_errors():
    with pytest.raises(scree.RunError, match="time limit"):
        scree.Instance(scree.Program(text=COUNTER), timeout=0.01).evaluate(2**31 - 1)
    with pytest.raises(scree.RunError, match="memory"):
        scree.Instance(scree.Program(CANNONBALL), {"rows": 100000}, max_memory=2**20).evaluate()
    with pytest.raises(OverflowError):
        scree.Instance(scree.Program(text=COUNTER)).evaluate(2**32 + 1)


def with_nodes(bend, lift, **inputs):
    Socket = scree.Socket
    nodes = [scree.Node("bend", [Socket("at", "vector", "position"), Socket("by", "float", 2)],
                        [Socket("bent", "vector"), Socket("far", "bool")], bend, field=True),
             scree.Node("lift", [Socket("geometry", "geometry"), Socket("by", "float", field=True)],
                        [Socket("geometry", "geometry")], lift)]
    return scree.Instance(scree.Program(nodes=nodes, text="""
scree: 1
inputs: {count: {type: int}}
nodes:
  bend: {type: bend}
  row: {type: points, count: $count, position: "vec(index, 1, 0)"}
  bent: {type: set_attributes, geometry: $row, values: {position: $bend, b@far: $bend.far}}
outputs: {g: {type: lift, geometry: $bent, by: b@far}}"""), inputs)


def bend(at, by):
    return at * by[:, None], at[:, 0] > 2


def lift(geometry, by):
    geometry["position"] = geometry["position"] + np.outer(geometry.points.evaluate(by), [0, 0, 1])
    return geometry


def test_nodes_in_python_run():
    result = with_nodes(bend, lift, count=40000).evaluate()["g"]
    assert result["position"].tolist() == [[2 * i, 2, i > 2] for i in range(40000)]


@pytest.mark.parametrize("fault, part, cause", [
    (lambda at, by: 1 / 0, "'bend' failed: ZeroDivisionError", ZeroDivisionError),
    (lambda at, by: at, "a tuple of 2", scree.InvalidError),
    (lambda at, by: (at[:2], True), "broadcast", ValueError),
    (lambda at, by: (at, by), "the output 'far' takes values of type bool", scree.InvalidError),
])
def test_a_node_that_fails_leaves_the_instance_usable(fault, part, cause):
    instance = with_nodes(lambda at, by: (fault if len(at) > 4 else bend)(at, by), lift, count=9)
    with pytest.raises(scree.RunError, match=part) as caught:
        instance.evaluate()
    assert isinstance(caught.value.__cause__, cause)
    instance.set("count", 4)
    assert instance.evaluate()["g"]["far"].tolist() == [False, False, False, True]


def field_of(function):
    node = scree.Node("f", [scree.Socket("x", "float", "index")], [scree.Socket("y", "float")], function,
                      field=True)
    program = scree.Program(text="{scree: 1, outputs: {y: {type: f}}}", nodes=[node])
    return scree.Instance(program).evaluate()["y"]


def test_a_field_that_fails_in_the_hosts_hands_keeps_its_cause():
    with pytest.raises(scree.RunError, match="'f' failed") as caught:
        scree.Geometry.from_points(np.eye(3)).points.evaluate(field_of(lambda x: 1 / 0))
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


@pytest.mark.parametrize("page, files", [
    ("embedding", ["tower.obj", "wall.glb"]), ("cameras", ["shot.exr"]), ("pytorch", [])])
def test_the_manuals_examples_run(page, files, tmp_path):
    code = "".join(re.findall(r"```python\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.S))
    subprocess.run([sys.executable, "-B", "-Werror::RuntimeWarning", "-c", code], cwd=tmp_path, check=True)
    assert "import scree" in code and sorted(path.name for path in tmp_path.iterdir()) == files
