import json
import re
import shlex
from pathlib import Path

import pytest

import scree
from scree._sweep_manifest import Manifest, Run
from scree._sweep_plan import Template, values_of
from scree.sweep import sweep


def test_one_failure_stops_nothing_and_a_second_call_does_what_is_missing(project):
    (project.folder / "extra.csv").write_text("x,y,z\n1,2,3\n")
    words = ("--set", "extra=extra.csv", "--set", "lift=0.1", "--workers", 1,
             "-o", "out/{seed:02}_{count}.ply")
    said = project.sweep("--vary", "seed=1..2", "--vary", "count=4,-1,6", *words, status=1)
    assert "4 done, 0 done before, 2 failed" in said and "6 of 6 runs" in said
    runs = project.runs()
    assert [run["parameters"] for run in runs] == [
        {"seed": seed, "count": count} for seed in (1, 2) for count in (4, -1, 6)]
    assert [run["outputs"].get("product") for run in runs] == [4.1, None, 6.1, 8.1, None, 12.1]
    assert "graph.yaml:" in runs[1]["error"] and runs[0]["error"] is None and runs[0]["seconds"] > 0
    assert (project.folder / "out/02_6.ply").read_bytes() == project.run_alone(
        "seed=2", "count=6", "extra=extra.csv")

    good = ("--vary", "seed=1..2", "--vary", "count=4,6", *words)
    assert "0 done, 4 done before" in project.sweep(*good)
    (project.folder / "out/01_4.ply").unlink()
    kept = (project.folder / "out/02_6.ply").stat().st_mtime_ns
    assert "3 done, 3 done before" in project.sweep("--vary", "seed=3", *good)
    assert (project.folder / "out/02_6.ply").stat().st_mtime_ns == kept
    (project.folder / "extra.csv").write_text("x,y,z\n1,2,4\n")
    assert "4 done, 0 done before" in project.sweep(*good)


@pytest.mark.parametrize("has_sizes", [True, False])
def test_a_run_whose_file_is_empty_or_cut_off_is_done_again(project, has_sizes):
    kinds = ["ply", "glb", "csv", "usda", "obj", "webm", "exr"]
    words = ["--vary", "seed=0..8", "--workers", 1, "--frames", "2..3", "-o", "out/{seed}_#.csv"]
    words += [word for kind in kinds for word in ("-o", "out/{seed}." + kind)]
    project.sweep(*words)
    whole = {path: path.read_bytes() for path in project.folder.glob("out/[0-9]*")}
    if not has_sizes:
        runs = [{name: run[name] for name in run if name != "sizes"} for run in project.runs()]
        (project.folder / "out/manifest.json").write_text(json.dumps({"scree_sweep": 1, "runs": runs}))
    for seed, kind in enumerate(kinds):
        path = project.folder / f"out/{seed}.{kind}"
        path.write_bytes(whole[path][:-3])
    (project.folder / "out/7_3.csv").write_bytes(b"")
    assert "8 done, 1 done before" in project.sweep(*words)
    assert {path: path.read_bytes() for path in whole} == whole
    assert all(run["sizes"] for run in project.runs())


def test_the_local_cluster_serves_only_those_who_have_its_key(project):
    (project.folder / "script.py").write_text("""
import contextlib, socket, ssl, psutil
from scree._sweep_cluster import connect

def is_served(port, wrap):
    with contextlib.suppress(ssl.SSLError, ConnectionError):
        with wrap(socket.create_connection(("127.0.0.1", port), timeout=60)) as link:
            link.sendall(b"GET /health HTTP/1.0\\r\\n\\r\\n")
            reply = link.recv(100)
            return bool(reply) and reply[0] != 21  # The first byte of an alert of TLS.
    return False

if __name__ == "__main__":
    keyless = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    keyless.check_hostname, keyless.verify_mode = False, ssl.CERT_NONE
    with connect(None, 1) as client:
        ours = [psutil.Process(), *psutil.Process().children(recursive=True)]
        ports = [each.laddr.port for one in ours for each in one.connections() if each.status == "LISTEN"]
        served = [port for port in ports for wrap in (lambda plain: plain, keyless.wrap_socket)
                  if is_served(port, wrap)]
        print(len(ports), served, client.submit(abs, -7).result())
""")
    out, errors = project.start("script.py").communicate(timeout=500)
    # Those of the scheduler, the worker and its nanny.
    assert out == "3 [] 7\n", errors


def test_a_manifest_keeps_its_link_and_its_mode(project):
    real, link = project.folder / "real.json", project.folder / "manifest.json"
    real.write_text('{"scree_sweep": 1, "runs": []}')
    real.chmod(0o640)
    link.symlink_to(real)
    with Manifest(link) as manifest:
        manifest.add(Run({"seed": 2}, [], ""))
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640 and len(project.runs("real.json")) == 1


def test_the_function_takes_python_values_and_keeps_them_inside_the_folder(project):
    (project.folder / "script.py").write_text("""
import json
from scree.sweep import sweep

if __name__ == "__main__":
    for _ in range(2):
        ended = []
        runs = sweep("graph.yaml", {"label": ["../up", "a#{seed}=b"], "seed": range(7, 8)},
                     "out/{label}/##.ply", inputs={"count": 2}, frames=range(2, 4), workers=1,
                     progress=lambda run, done, total: ended.append(done))
        print(json.dumps([[run.outputs for run in runs], ended]))
""")
    out, errors = project.start("script.py").communicate(timeout=500)
    outputs = [{"product": 14, "name": "../up"}, {"product": 14, "name": "a#{seed}=b"}]
    assert [json.loads(line) for line in out.splitlines()] == [[outputs, [0, 1, 2]], [outputs, [2]]], errors
    assert sorted(str(path.relative_to(project.folder)) for path in project.folder.rglob("*.ply")) == [
        f"out/{name}/0{frame}.ply" for name in ("%2E.%2Fup", "a%23%7Bseed%7D%3Db") for frame in (2, 3)]


@pytest.mark.parametrize("name, text, values", [
    ("seed", "-1..2,7,2", ["-1", "0", "1", "2", "7"]),
    ("seed", "9..1:-4", ["9", "5", "1"]),
    ("lift", "0..0.3:0.1", ["0.0", "0.1", "0.2", "0.3"]),
    ("label", r"1..2,a\,b,[c,d]", ["1..2", "a,b", "[c,d]"]),
])
def test_values_are_listed_and_ranges_expanded(project, name, text, values):
    assert values_of(scree.Program(project.folder / "graph.yaml"), name, text) == values


def test_different_values_give_different_names_with_no_folder_in_them():
    texts = ["", "%", ".", "..", "a/b", "a%2Fb", "a b", "#", "é", "\n"]
    names = [Template("{x}").fill({"x": text}) for text in texts]
    assert len(set(names)) == len(texts)
    assert all(name and name[0] != "." and not set(name) & set("/#\n") for name in names)


@pytest.mark.parametrize("vary, path, message", [
    ({"sed": "1"}, "{sed}.ply", "did you mean 'seed'"),
    ({"seed": "1,x"}, "{seed}.ply", "takes an int"),
    ({"seed": "5..1"}, "{seed}.ply", "is empty"),
    ({"seed": []}, "{seed}.ply", "no values"),
    ({"lift": "0.5..1"}, "{lift}.ply", "needs a step"),
    ({"seed": "1..2000", "count": "1..2000"}, "{seed}_{count}.ply", "past the limit"),
    ({"seed": "1,2", "count": "1,2"}, "{seed}.ply", "put {count} in the path"),
    ({"seed": "1"}, "{count}.ply", "neither varied nor set"),
    ({"seed": "1"}, "{seed.real}.ply", "stray brace"),
    ({"seed": "1"}, "product={seed}.ply", "geometry output"),
])
def test_mistakes_are_refused_before_anything_runs(project, monkeypatch, vary, path, message):
    monkeypatch.chdir(project.folder)
    with pytest.raises(scree.InvalidError) as caught:
        sweep("graph.yaml", vary, path)
    assert message in str(caught.value)
    assert not (project.folder / "manifest.json").exists()


def test_a_manifest_that_is_in_use_or_is_not_ours_is_left_alone(project):
    path = project.folder / "manifest.json"
    with Manifest(path):
        assert "another sweep" in project.sweep("--vary", "seed=1", status=2)
    path.write_text('{"name": "a web app"}')
    assert "not a sweep's manifest" in project.sweep("--vary", "seed=1", status=2)
    assert path.read_text() == '{"name": "a web app"}'


def test_fields_of_a_later_release_last_until_their_run_is_done_again(project):
    runs = [{"parameters": {"seed": seed}, "files": [], "request": "", "later": seed} for seed in (1, 2)]
    path = project.folder / "manifest.json"
    path.write_text(json.dumps({"scree_sweep": 1, "runs": runs}))
    with Manifest(path) as manifest:
        manifest.add(Run({"seed": 2}, [], ""))
    assert [run.get("later") for run in project.runs("manifest.json")] == [1, None]


def test_the_main_output_is_that_of_the_command_line(project):
    (project.folder / "graph.yaml").write_text("""
scree: 1
inputs: {count: {type: int}}
outputs: {box: {type: box_mesh}, geometry: {type: points, count: $count}}
""")
    project.sweep("--vary", "count=2", "--workers", 1, "-o", "out/{count}.ply")
    assert (project.folder / "out/2.ply").read_bytes() == project.run_alone("count=2")


def test_a_group_can_be_varied_and_no_file_need_be_written(project):
    for name, factor in (("twice", 2), ("thrice", 3)):
        (project.folder / f"{name}.yaml").write_text(
            "{scree: 1, inputs: {x: {type: vector}}, outputs: {y: $x * %d}}" % factor)
    (project.folder / "graph.yaml").write_text("""
scree: 1
inputs: {rule: {type: graph}, x: {type: vector}}
outputs: {y: {type: $rule, x: $x}}
""")
    project.sweep("--vary", "rule=twice.yaml,thrice.yaml", "--vary", "x=[1,0,.inf]", "--workers", 1)
    assert [run["outputs"]["y"] for run in project.runs("manifest.json")] == [[2, 0, "inf"], [3, 0, "inf"]]


def test_the_manuals_command_and_script_run(project):
    root = Path(__file__).resolve().parents[2]
    (project.folder / "graphs").symlink_to(root / "graphs")
    page = (root / "docs/sweeps.md").read_text()
    command, script = (re.search(f"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("sh", "python"))
    assert project.start(*shlex.split(command.replace("\\\n", ""))[1:]).wait() == 0
    assert len(list(project.folder.glob("out/*.glb"))) == 5 * 2
    (project.folder / "script.py").write_text(script)
    assert project.start("script.py").communicate()[0] == "[]\n"
