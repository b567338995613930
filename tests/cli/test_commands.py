import csv
import io
import json
import math
import os
import pty
import re
import signal
import struct
import subprocess
import time
import xml.etree.ElementTree

import pytest

MOVING = """
    frames: {end: 4}
    inputs:
      speed: {type: float, default: 1, min: 0}
    nodes:
      sim:
        type: simulation
        state: {g: {type: points, count: 2}}
        nodes:
          moved:
            type: set_attributes
            geometry: $g
            values: {position: position + $speed, name: "=A${index}"}
          size: {type: statistic, geometry: $moved, value: position.x}
        next: {g: $moved}
    outputs: {cloud: $sim.g, now: frame}
"""
ENDLESS = """
    nodes:
      loop: &loop {type: repeat, iterations: 2000000000, state: {n: 0}, next: {n: $n + 1}}
      loops: {<<: *loop, next: {n: {<<: *loop, state: {n: $n}}}}
    outputs: {g: {type: points, count: $loops}}
"""


def positions(geometry):
    return next(iter(geometry.values()))["point"]["position"]


def test_json_floats_round_trip(scree):
    graph = scree.write("g.yaml", "outputs: {third: 1 / 3, big: 1e99, zero: -0.0, text: \"'a\\\"'\"}")
    got = scree.outputs(graph)
    assert struct.pack("f", got["third"]) == struct.pack("f", 1 / 3)
    assert got["big"] == math.inf and math.copysign(1, got["zero"]) == -1 and got["text"] == 'a"'


def test_set_takes_literals_of_each_type(scree):
    graph = scree.write("g.yaml", """
        inputs: {v: {type: vector}, r: {type: rotation}, s: {type: string}, n: {type: int}, b: {type: bool}}
        outputs: {v: $v, r: $r, s: $s, n: $n, b: $b}
    """)
    words = ["v=1,2,3", "r=[0,0,180]", "s=$a=${b}", "n=010", "b=true"]
    got = scree.outputs(graph, *(word for setting in words for word in ("--set", setting)))
    half_turn = pytest.approx([0, 0, 1, 0], abs=1e-6)
    assert got == {"v": [1, 2, 3], "r": half_turn, "s": "$a=${b}", "n": 10, "b": True}
    assert scree("run", graph, status=2).stderr.count("has no default") == 5


@pytest.mark.parametrize("words, text", [
    (["--set", "sped=1"], "'speed'"), (["--set", "speed=-1"], "at least 0"),
    (["--set", "speed=fast"], "a float"), (["--set", "speed"], "NAME=VALUE"),
    (["--frames", "3..1"], "ends before"), (["--frame", "0"], "start frame"),
    (["--threads", "0"], "from 1"), (["--max-memory", "lots"], "8G"), (["-o", "x.docx"], "glb"),
    (["-o", "now=x.ply"], "an int"), (["-o", "clod=x.ply"], "'cloud'"), (["--engine", "havok"], "havok"),
    (["-o", "x.ply", "-o", "./x.ply"], "twice"), (["--frobnicate"], "--help")])
def test_a_bad_command_line_is_status_2(scree, words, text):
    done = scree("run", scree.write("g.yaml", MOVING), *words, status=2)
    assert text in done.stderr and done.stdout == "" and scree.files() == ["g.yaml"]


def test_frames_pick_what_is_written_and_simulations_run_from_the_start(scree):
    graph = scree.write("g.yaml", MOVING)
    scree("run", graph, "--frames", "5..6", "-o", "out/f###.ply", "-o", "cloud=last.ply")
    assert scree.files() == ["g.yaml", "last.ply", "out/f005.ply", "out/f006.ply"]
    reader = scree.write("read.yaml", "inputs: {g: {type: geometry}}\noutputs: {g: $g}")
    assert positions(scree.outputs(reader, "--set", "g=out/f005.ply")["g"])[0] == [4, 4, 4]
    assert positions(scree.outputs(reader, "--set", "g=last.ply")["g"])[0] == [5, 5, 5]


def test_only_the_output_that_is_written_runs(scree):
    graph = scree.write("g.yaml", "outputs: {a: {type: points}, b: {type: read_geometry, path: gone.ply}}")
    scree("run", graph, "-o", "a=a.ply")
    assert "gone.ply" in scree("run", graph, status=1).stderr


def test_paths_are_relative_to_the_file_they_are_written_in(scree):
    scree.write("lib/data/p.xyz", "1 2 3\n")
    scree.write("mine.xyz", "4 5 6\n")
    scree.write("lib/load.yaml", """
        inputs:
          fixed: {type: geometry, default: data/p.xyz}
          file: {type: path}
          then: {type: graph, default: none}
        nodes: {both: {type: join_geometry, geometry: [$fixed, {type: read_geometry, path: $file}]}}
        outputs: {geometry: {type: $then, geometry: $both}}
    """)
    scree.write("top/first.yaml", """
        inputs: {geometry: {type: geometry}}
        outputs: {geometry: {type: delete, geometry: $geometry, selection: index > 0}}
    """)
    graph = scree.write("top/g.yaml", """
        inputs: {then: {type: graph, default: none}}
        outputs: {g: {type: ../lib/load.yaml, file: ../mine.xyz, then: $then}}
    """)
    assert positions(scree.outputs(graph)["g"]) == [[1, 2, 3], [4, 5, 6]]
    assert positions(scree.outputs(graph, "--set", "then=top/first.yaml")["g"]) == [[1, 2, 3]]


def test_faults_in_groups_name_the_use(scree):
    scree.write("a.yaml", "outputs: {x: {type: ./b.yaml}}")
    scree.write("b.yaml", "outputs: {x: {type: ./a.yaml}}")
    message = scree("check", "a.yaml", status=2).stderr
    assert "b.yaml:2:" in message and "reaches itself" in message and "a.yaml:2:" in message
    scree.write("ranged.yaml", "inputs: {n: {type: int, max: 2}}\noutputs: {n: $n}")
    graph = scree.write("g.yaml", "outputs: {x: {type: ./ranged.yaml, n: frame}}")
    assert "at most 2" in scree("run", graph, "--frame", 3, status=1).stderr


def test_check_gives_errors_as_data(scree):
    def report(graph, status):
        return json.loads(scree("check", scree.write("g.yaml", graph), "--json", status=status).stdout)

    assert report(MOVING, 0) == {"valid": True, "errors": []}
    (error,) = report("outputs: {x: tme}", 2)["errors"]
    assert (error["file"], error["line"], error["column"]) == ("g.yaml", 2, 14)
    assert error["hint"] == "did you mean 'time'?"
    unknown = scree("check", scree.write("g.yaml", MOVING), "--json", "--set", "sped=1", status=2)
    assert "no input 'sped'" in json.loads(unknown.stdout)["errors"][0]["message"]


def test_summary_and_profile(scree):
    done = scree("run", scree.write("g.yaml", MOVING), "--profile")
    assert done.stdout == "frame 4\ncloud: 2 points, with name\nnow: 4\n"
    (row,) = [line.split() for line in done.stderr.splitlines() if "sim.moved" in line]
    assert row[1:3] == ["set_attributes", "3"]


def test_the_progress_bar_shows_on_a_terminal_only(scree):
    graph = scree.write("g.yaml", MOVING)
    assert scree("run", graph).stderr == ""
    ours, theirs = pty.openpty()
    assert scree.start("run", graph, stdout=subprocess.DEVNULL, stderr=theirs).wait() == 0
    assert b"frame 1 of 4" in os.read(ours, 4096)


def test_inspect_reaches_into_zones_and_groups(scree):
    scree.write("moving.yaml", MOVING)
    graph = scree.write("g.yaml", "frames: {end: 9}\nnodes: {m: {type: ./moving.yaml}}\noutputs: {x: 1}")
    assert scree("inspect", graph, "m.sim.size.max", "--frame", 3).stdout == "m.sim.size.max: 2\n"
    rows = list(csv.DictReader(io.StringIO(scree("inspect", graph, "m.sim.moved", "--csv").stdout)))
    assert [(row["x"], row["name"]) for row in rows] == [("8", "'=A0"), ("8", "'=A1")]
    assert "m.sim.moved" in scree("inspect", graph, "m.sim.movd", status=2).stderr
    assert "3 points" in scree("inspect", scree.write("p.xyz", "1 2 3\n4 5 6\n7 8 9\n")).stdout


def test_the_diagram_marks_the_worlds_path_and_keeps_text_as_text(scree):
    scree.write('a"\\N&lt;.yaml', "outputs: {x: 1}")
    graph = scree.write("g.yaml", """
        nodes:
          odd: {type: './a"\\N&lt;.yaml'}
          world: {type: physics_world}
          aside: {type: statistic, geometry: $world}
          sim:
            type: simulation
            state: {w: $world, n: 0}
            next: {w: {type: time_step, geometry: $w}, n: 0.5}
        outputs: {scene: $sim.w}
    """)
    scree("diagram", graph, "-o", "g.svg")
    picture = xml.etree.ElementTree.parse(scree.folder / "g.svg")
    texts = [element.text for element in picture.iterfind(".//{*}text")]
    assert './a"\\N&lt;.yaml' in texts and "sim (simulation)" in texts and texts.count("time_step") == 1
    assert len(picture.findall(".//{*}g[@class='edge world']")) == 3


def test_watch_runs_again_when_a_file_that_was_read_is_saved(scree):
    scree.write("part.yaml", "outputs: {x: 1}")
    process = scree.start("run", scree.write("g.yaml", "outputs: {x: {type: ./part.yaml}}"), "--watch",
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        assert process.stdout.readline() == "x: 1\n"
        scree.write("part.yaml", "outputs: {x: oops}")
        assert any("oops" in line for line in process.stderr)
        scree.write("part.yaml", "outputs: {x: 22}")
        assert process.stdout.readline() == "x: 22\n"
    finally:
        process.send_signal(signal.SIGINT)
    assert process.wait() == 130


def test_watch_computes_only_what_an_edit_or_a_saved_file_feeds(scree):
    graph = """
        frames: {end: 9}
        nodes:
          scan: {type: statistic, geometry: {type: read_geometry, path: scan.csv}, value: position.x}
          sim: {type: simulation, state: {n: 0.0}, next: {n: $n + $scan.sum}}
        outputs: {x: $sim.n + %d}"""
    scree.write("scan.csv", "x,y,z\n1,0,0\n")
    process = scree.start("run", scree.write("g.yaml", graph % 0), "--watch", "--profile",
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def next_run():
        text = "".join(iter(process.stdout.readline, "watching 2 files; Ctrl-C stops\n"))
        return re.search(r"^x: (\d+)", text, re.M)[1], "read_geometry" in text

    try:
        assert next_run() == ("8", True)
        scree.write("g.yaml", graph % 100)
        assert next_run() == ("108", False)
        scree.write("scan.csv", "x,y,z\n20,0,0\n")
        assert next_run() == ("260", True)
    finally:
        process.send_signal(signal.SIGINT)
    assert process.wait() == 130


def test_set_overrides_a_socket_of_one_node(scree):
    graph = scree.write("g.yaml", """
        nodes:
          a: &cloud {type: points, count: 1}
          b: *cloud
          loop:
            type: repeat
            iterations: 1
            state: {n: 0}
            nodes: {step: 1, more: {type: statistic, geometry: {type: points, count: 0}}}
            next: {n: $n + $step + $more.count}
        outputs: {a: $a, b: $b, n: $loop.n}""")
    settings = ["a.count=2", "a.position=1,2,3", "loop.iterations=3", "loop.state.n=1000", "loop.step=2",
                "loop.more.geometry.count=10"]
    got = scree.outputs(graph, *(word for setting in settings for word in ("--set", setting)))
    assert [got[name]["points"]["point"]["position"] for name in "ab"] == [[[1, 2, 3]] * 2, [[0, 0, 0]]]
    assert got["n"] == 1000 + 3 * (2 + 10)
    told = scree.write("told.yaml",
                       "nodes: {w: {type: warning, geometry: empty, condition: true, message: x}}\n"
                       "outputs: {w: $w}")
    assert "it's take #2: a, b" in scree("run", told, "--set", "w.message=it's take #2: a, b").stderr
    for setting, fault in [("a.cuont=2", "did you mean 'count'"), ("lop.step=1", "did you mean 'loop'"),
                           ("a.count=x", "--set:1:11"), ("loop.step.x=1", "is not a node")]:
        assert fault in scree("check", graph, "--set", setting, status=2).stderr


def test_an_interrupt_or_a_timeout_leaves_no_file(scree):
    graph = scree.write("g.yaml", ENDLESS)
    assert "--timeout" in scree("run", graph, "-o", "g.glb", "--timeout", 0.2, status=1).stderr
    process = scree.start("run", graph, "-o", "g.glb", stderr=subprocess.DEVNULL)
    handles_it = 1 << (signal.SIGINT - 1)
    while not int(open(f"/proc/{process.pid}/status").read().split("SigCgt:")[1].split()[0], 16) & handles_it:
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130 and scree.files() == ["g.yaml"]


@pytest.mark.parametrize("depth, status", [(255, 0), (258, 2)])
def test_groups_nest_up_to_the_limit(scree, depth, status):
    for level in range(depth):
        scree.write(f"g{level}.yaml", f"nodes: {{a: {{type: ./g{level + 1}.yaml}}}}\noutputs: {{x: $a + 1}}")
    scree.write(f"g{depth}.yaml", "outputs: {x: 0}")
    done = scree("run", "g0.yaml", status=status)
    assert done.stdout == f"x: {depth}\n" if status == 0 else "limit of 256" in done.stderr


def test_a_geometry_input_may_default_to_a_file_for_each_frame(scree):
    scree.write("p2.xyz", "4 5 6\n")
    graph = scree.write("g.yaml", 'inputs: {g: {type: geometry, default: "p${frame}.xyz"}}\noutputs: {g: $g}')
    assert positions(scree.outputs(graph, "--frame", 2)["g"]) == [[4, 5, 6]]


def test_the_frame_rate_is_written_as_it_was_given(scree):
    scree("run", scree.write("g.yaml", "frames: {fps: 29.97}\noutputs: {g: {type: points}}"), "-o", "g.usda")
    assert "timeCodesPerSecond = 29.97\n" in (scree.folder / "g.usda").read_text()


def test_json_keeps_a_faces_points_apart_from_an_attribute_of_that_name(scree):
    graph = scree.write("g.yaml", """
        outputs: {g: {type: set_attributes, geometry: {type: box_mesh}, domain: face, values: {i@points: 7}}}
    """)
    faces = scree.outputs(graph)["g"]["mesh"]["face"]
    assert faces["i@points"] == [7] * 6 and [len(face) for face in faces["points"]] == [4] * 6


def test_a_range_of_frames_is_summed_up_frame_by_frame(scree):
    done = scree("run", scree.write("g.yaml", "outputs: {n: frame * 2}"), "--frames", "1..3")
    assert done.stdout == "frame 1\nn: 2\nframe 2\nn: 4\nframe 3\nn: 6\n"
