import json
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

EXAMPLES = sorted(Path(__file__).resolve().parents[2].glob("graphs/examples/*.yaml"))
GRAPH = ("run", "graph.yaml", "--set", "columns=4", "--set", "rows=4", "--threads", 1)
BAKE = (*GRAPH, "--bake", "bake")


def prepare(scree):
    shutil.copy(scree.root / "graphs/examples/cannonball.yaml", scree.folder / "graph.yaml")


def frames(scree):
    return {path.name: path.read_bytes() for path in scree.folder.glob("bake/sim/*.frame")}


def wait_for_frames(scree, process, count):
    while len(list(scree.folder.glob("bake/sim/*.frame"))) < count and process.poll() is None:
        time.sleep(0.001)


def check_equals_unbroken_run(scree, last):
    scree(*GRAPH, "--frames", f"1..{last}", "-o", "unbroken.glb")
    assert "damaged" not in scree(*BAKE, "--frames", f"1..{last}", "-o", "resumed.glb").stderr
    assert (scree.folder / "resumed.glb").read_bytes() == (scree.folder / "unbroken.glb").read_bytes()
    assert scree(*BAKE, "--frame", last, "--json").stdout == scree(*GRAPH, "--frame", last, "--json").stdout
    assert not list(scree.folder.glob("bake/sim/.*"))


def test_kills_at_random_moments_lose_no_finished_frame(scree):
    prepare(scree)
    moments = random.Random(1)
    finished = {}
    for _ in range(25):
        process = scree.start(*BAKE, "--frame", 100000, stderr=subprocess.PIPE)
        wait_for_frames(scree, process, len(finished) + moments.randrange(3))
        time.sleep(moments.random() * 0.004)
        process.kill()
        assert "damaged" not in process.communicate()[1] and process.returncode == -signal.SIGKILL
        assert finished.items() <= frames(scree).items()
        finished = frames(scree)
    assert len(finished) >= 10
    check_equals_unbroken_run(scree, len(finished) + 20)


def test_a_full_disk_is_an_error_and_the_run_goes_on_later(scree):
    prepare(scree)
    scree(*BAKE, "--frame", 4)
    finished = frames(scree)
    full = scree(*BAKE, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)))
    assert "cannot write 'bake/sim/000005." in full.stderr
    assert frames(scree) == finished
    check_equals_unbroken_run(scree, 30)


def test_an_interrupt_keeps_the_frames_and_frees_the_folder(scree):
    prepare(scree)
    process = scree.start(*BAKE, "--frame", 100000, stderr=subprocess.PIPE)
    wait_for_frames(scree, process, 5)
    process.send_signal(signal.SIGSTOP)
    try:
        assert "another run is writing" in scree(*BAKE, "--frame", 99999, status=1).stderr
        scree(*BAKE, "--frame", 3)
    finally:
        process.send_signal(signal.SIGINT)
        process.send_signal(signal.SIGCONT)
    process.communicate(timeout=60)
    assert process.returncode == 130 and len(frames(scree)) >= 5
    check_equals_unbroken_run(scree, len(frames(scree)) + 5)


def test_a_stale_bake_is_replaced_only_when_asked(scree):
    prepare(scree)
    scree(*BAKE, "--frame", 3, "--set", "speed=16")
    faster = (*BAKE, "--frame", 3, "--set", "speed=20")
    assert "the input 'speed' changed from 16 to 20" in scree(*faster, status=1).stderr
    assert "--bake" in scree(*GRAPH, "--replace-stale", status=2).stderr
    scree(*faster, "--replace-stale")
    inspect = ("inspect", "graph.yaml", "sim.stepped", *GRAPH[2:], "--set", "speed=20", "--frame", 3)
    assert scree(*inspect, "--bake", "bake").stdout == scree(*inspect).stdout


@pytest.mark.parametrize("graph", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_resumes_and_reads_back_the_same(scree, graph):
    # The statue and the building resume in mid-collapse, and the net before it tears.
    last = {"dam_break": 3, "statue": 20, "demolition": 60, "net": 40, "tablecloth": 6, "hourglass": 8,
            "honey": 8}.get(graph.stem, 16)
    scree("run", graph, "--bake", "bake", "--frame", last // 2)
    expected = scree.outputs(graph, "--frame", last)
    for _ in ("resumed", "read"):
        result = scree("run", graph, "--bake", "bake", "--frame", last, "--json")
        is_same = json.loads(result.stdout)["outputs"] == expected
        assert is_same and "damaged" not in result.stderr


def test_a_graph_input_that_only_a_library_group_uses_makes_a_bake_stale(scree):
    graph = scree.write("g.yaml", """
        inputs: {each_step: {type: graph, default: none}}
        nodes:
          rest: {type: settle, geometry: {type: physics_world}, behavior: $each_step}
          sim: {type: simulation, state: {g: {type: snapshot, geometry: $rest}}}
        outputs: {g: $sim.g}
    """)
    scree("run", graph, "--bake", "bake")
    message = scree("run", graph, "--bake", "bake", "--set", "each_step=delete", status=1).stderr
    assert "'each_step' changed from none to delete" in message
