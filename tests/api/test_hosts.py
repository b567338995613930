"""The samples, and the main job through every interface."""

import json
import math
import os
import re
import subprocess
import sys

import numpy as np
import pytest

from pins import BUILD, HERE, LIBRARY, PROGRAM, ROOT, output_of

SAMPLES = ROOT / "samples"
POND = SAMPLES / "plugin/pond.yaml"
PLUGIN = BUILD / "samples/ripple.so"
PYTHON = {**os.environ, "PYTHONPATH": str(ROOT / "tools/python"), "SCREE_LIBRARY": str(LIBRARY)}


def scree(*arguments):
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True)


def test_the_three_interfaces_and_the_command_line_give_the_same_bits(tmp_path):
    graph, frame = ROOT / "graphs/examples/cannonball.yaml", "24"
    printed = output_of(PROGRAM, "run", graph, "--frames", f"1..{frame}", "-o", tmp_path / "run.glb",
                        "--json")
    bodies = json.loads(printed)["outputs"]["scene"]["physics"]["point"]
    assert np.sum(np.linalg.norm(bodies["velocity"], axis=1) > 1) > 5, "the ball has hit the wall"
    for host in ([BUILD / "hosts/main_job_c"], [BUILD / "hosts/main_job_cpp"],
                 [sys.executable, "-B", HERE / "hosts/main_job.py"]):
        done = subprocess.run([*host, graph, frame, tmp_path / "host.glb"], capture_output=True, env=PYTHON)
        assert (done.returncode, done.stderr) == (0, b"")
        assert np.float32(done.stdout.split()).tobytes() == np.float32(bodies["position"]).tobytes()
        assert (tmp_path / "host.glb").read_bytes() == (tmp_path / "run.glb").read_bytes()
        (tmp_path / "host.glb").unlink()


def test_the_game_loop_steers_the_balls_and_replays_them():
    lines = output_of(BUILD / "samples/game_loop", SAMPLES / "game_loop/magnet.yaml").splitlines()
    assert lines[4] == lines[1]
    for second, line in enumerate(lines[:4], 1):
        x, y = map(float, re.fullmatch(rf"frame {60 * second}: 16 balls around (\S+) (\S+)", line).groups())
        behind = (second * math.pi / 2 - math.atan2(y, x)) % math.tau
        assert math.hypot(x, y) > 0.5 and behind < math.pi / 2, "they trail the player round the circle"


def test_the_sound_levels_fade_outside_the_hall():
    text = output_of(BUILD / "samples/sound_levels", SAMPLES / "sound_levels/rooms.yaml")
    found = re.findall(r"(\w+) at x = (\S+): (\S+)", text)
    assert len(found) == 10
    for sound, x, level in found:
        outside = max(float(x) - 3, 0)
        expected = max(1 - outside / 4, 0) if sound == "music" else 0.1 + 0.9 * min(outside / 2, 1)
        assert float(level) == pytest.approx(expected, abs=0.006)


@pytest.mark.parametrize("host, graph", [("game_loop", "magnet.yaml"), ("sound_levels", "rooms.yaml")])
def test_a_host_built_on_the_first_releases_headers_runs_unchanged(host, graph):
    old, new = (output_of(BUILD / "samples" / name, SAMPLES / host / graph) for name in (host + "_0_1", host))
    assert old == new != ""


def test_a_sample_reports_a_missing_graph():
    done = subprocess.run([BUILD / "samples/game_loop", "absent.yaml"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2, scree("run", "absent.yaml").stderr)


def test_a_plugins_nodes_run():
    result = json.loads(output_of(PROGRAM, "run", POND, "--plugin", PLUGIN, "--frame", "7", "--json"))
    geometry = result["outputs"]["geometry"]
    x, y, z = np.transpose(geometry["mesh"]["point"]["position"])
    np.testing.assert_allclose(z, 0.15 * np.cos(math.tau * (np.hypot(x, y) / 2 - 6 / 24)), atol=1e-5)
    assert geometry["points"]["point"]["position"] == geometry["mesh"]["point"]["position"][::173]


def test_the_manuals_commands_build_and_use_a_plugin(tmp_path):
    commands = re.search(r"```sh\n(cc .*?)```", (ROOT / "docs/embedding.md").read_text(), re.DOTALL)[1]
    for folder in ("runtime", "samples"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    commands = commands.replace("tools/run", '"$0" run --frames 1..2')
    subprocess.run(["sh", "-ec", commands, PROGRAM], cwd=tmp_path, check=True)
    assert (tmp_path / "pond.gif").read_bytes().startswith(b"GIF89a")


def test_a_plugin_serves_python_too():
    code = ("import scree, sys; program = scree.Program(sys.argv[1], plugins=[sys.argv[2]]);"
            "print(scree.Instance(program).evaluate()['geometry'].points['position'].tolist())")
    printed = json.loads(output_of(PROGRAM, "run", POND, "--plugin", PLUGIN, "--json"))
    expected = np.float32(printed["outputs"]["geometry"]["points"]["point"]["position"])
    assert json.loads(output_of(sys.executable, "-B", "-c", code, POND, PLUGIN,
                                env=PYTHON)) == expected.tolist()


@pytest.mark.parametrize("command, expected", [
    (["check", POND], "no errors"), (["inspect", POND, "buoys"], "position"),
    (["diagram", POND], "every_nth"),
    (["nodes", "ripple"], "From ring to ring."), (["nodes"], "Rings about"), (["schema"], "every_nth"),
])
def test_every_command_takes_a_plugin(command, expected):
    assert expected not in scree(*command).stdout
    assert expected in output_of(PROGRAM, *command, "--plugin", PLUGIN.name, cwd=PLUGIN.parent)


@pytest.mark.parametrize("options, status, expected", [
    (["--plugin", PLUGIN, "--set", "wavelength=0"], 1, "'ripple' failed: the wavelength must be positive"),
    (["--plugin", "absent.so"], 2, "cannot load the plugin 'absent.so'"),
    (["--plugin", POND], 2, "cannot load the plugin"),
    (["--plugin", LIBRARY], 2, "is not a plugin"),
    (["--plugin", PLUGIN, "--plugin", PLUGIN], 2, "there already is a node type named 'ripple'"),
])
def test_a_plugins_faults_are_errors(options, status, expected):
    done = scree("run", POND, *options)
    assert done.returncode == status and expected in done.stderr
