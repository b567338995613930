"""The server of `scree view`. tests/view drives its page."""
import csv
import http.client
import json
import os
import signal
import socket
import struct
import subprocess
import time

import pytest
import websocket
from viewer import Refused, Server

COUNTER = """
    frames: {end: 50}
    inputs:
      step: {type: int, default: 2, min: 0}  # Added on each frame
    nodes:
      sim: {type: simulation, state: {n: 0}, nodes: {more: $n + $step}, next: {n: $more}}
    outputs: {total: $sim.n}
"""

PILE = """
    frames: {end: 30}
    nodes:
      places: {type: grid_points, counts: [2, 2, 3], spacing: 1.1, origin: [0, 0, 0.6]}
      boxes: {type: rigid_bodies, points: $places, shape: {type: box_shape}, rotation: random_rotation(1)}
      floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}
      lift: vec(0, 0, position.x * 2)
      sim:
        type: simulation
        state: {w: {type: physics_world, bodies: [$floor, $boxes]}}
        nodes:
          stepped: {type: time_step, geometry: {type: apply_force_field, geometry: $w, force: $lift}}
        next: {w: $stepped}
    outputs: {scene: $sim.w}
"""

LOOP = """
    frames: {end: 9}
    inputs:
      from: {type: int, default: 1}
    nodes:
      passes: if(frame >= $from, 2000000000, 1)
      loop:
        type: repeat
        iterations: $passes
        state: {g: {type: points, count: 1000}}
        nodes: {moved: {type: transform_geometry, geometry: $g, translation: [1, 0, 0]}}
        next: {g: $moved}
      far: {type: statistic, geometry: $loop.g, value: position.x}
      sim: {type: simulation, state: {n: 0}, next: {n: $n + int($far.max)}}
    outputs: {total: $sim.n}
"""


@pytest.fixture
def view(scree):
    servers = []

    def start(*words, opens=False, **options):
        servers.append(Server(scree, *words, *([] if opens else ["--no-open"]), **options))
        if not servers[-1].link.netloc and servers[-1].process.wait() == 2 and "--set" not in words:
            pytest.skip("the page was not built")
        return servers[-1]

    yield start
    for server in servers:
        server.process.send_signal(signal.SIGINT)
        try:
            server.process.communicate(timeout=60)
        finally:
            server.process.kill()
        assert server.process.returncode == 0


def status_of(server, path, **headers):
    connection = http.client.HTTPConnection(server.link.netloc, timeout=60)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def inspected(scree, name, *words):
    rows = csv.DictReader(scree("inspect", "g.yaml", *words, "--csv").stdout.splitlines())
    return [row[name] for row in rows]


def test_only_its_own_link_gets_in(scree, view):
    server = view(scree.write("g.yaml", COUNTER))
    query, port = server.link.query, server.link.port
    assert server.link.hostname == "127.0.0.1"
    assert query != view("g.yaml").link.query
    for path in ("/", "/main.js", "/main.css"):
        assert status_of(server, f"{path}?{query}") == 200
        assert status_of(server, f"{path}?{query}", Host=f"localhost:{port}") == 200
        for wrong in ("", "?token=", f"?{query[:-1]}", f"?{query[:-1]}x"):
            assert status_of(server, path + wrong) == 403
        assert status_of(server, f"{path}?{query}", Host=f"example.test:{port}") == 403
        assert status_of(server, f"{path}?{query}", Origin="http://example.test") == 403
    assert status_of(server, f"/g.yaml?{query}") == 404
    for options in ({"origin": "http://example.test"}, {"origin": "null"}, {"host": "example.test"}):
        with pytest.raises(websocket.WebSocketBadStatusException):
            server.socket(**options)
    with open("/proc/net/tcp") as table:
        assert [line.split()[1] for line in table if f":{port:04X} 00000000:0000" in line] == [
            f"0100007F:{port:04X}"]


def test_bad_messages_are_refused_and_harm_nothing(scree, view):
    server = view(scree.write("g.yaml", COUNTER))
    tab = server.tab()
    for text in ("", "[]", "{", '{"op": 5}', '{"id": ' + "[" * 100000 + "]" * 100000 + "}"):
        tab.socket.send(text)
    for op, arguments in [("nothing", {}), ("show", {"frame": "x"}), ("rows", {}), ("set", {"name": 1}),
                          ("start", {"name": "examples/wind"})]:
        with pytest.raises(Refused):
            tab.ask(op, **arguments)
    assert tab.show(4)["summary"] == "6"

    too_long = server.socket()
    too_long.sock.sendall(struct.pack("!BBQI", 0x81, 0xFF, (40 << 20) + 1, 0))
    while (frame := too_long.recv_frame()).opcode != websocket.ABNF.OPCODE_CLOSE:
        pass
    assert frame.data[:2] == struct.pack("!H", 1009)
    assert tab.show(5)["summary"] == "8"
    assert scree.files() == ["g.yaml"]


def test_the_page_reaches_only_the_graph_its_groups_and_its_exports(scree, view, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (scree.folder / "away").symlink_to(outside)
    (scree.folder / "link.csv").symlink_to(outside / "new.csv")
    (scree.folder / "secret.yaml").write_text("password: 123\n")
    (scree.folder / "in.csv").write_text("x,y,z\n1,2,3\n")
    scree.write("other.yaml", COUNTER)
    scree.write("group.yaml", "outputs: {g: {type: read_geometry, path: in.csv}}")
    tab = view(scree.write("g.yaml", "outputs: {g: {type: ./group.yaml}}"), "-o", outside / "given.csv").tab()
    assert tab.show(1)["has_value"]
    graph, group = (file["path"] for file in tab.wait("files")["files"])
    assert tab.ask("read", path=group)["text"] == (scree.folder / "group.yaml").read_text()

    for path in ("../x.csv", outside / "x.csv", "away/x.csv", "link.csv", "in.csv", "x.sh"):
        with pytest.raises(Refused):
            tab.ask("export", path=str(path), first=1, last=1, replace=True)
            raise Refused() if not tab.wait("exported")["is_written"] else AssertionError(path)
    tab.ask("export", path=str(outside / "given.csv"), first=1, last=1)
    assert tab.wait("exported")["is_written"]
    assert os.listdir(outside) == ["given.csv"]

    tab.ask("save", path=graph, text="scree: 1\noutputs: {g: {type: ./secret.yaml}}\n",
            base=tab.ask("read", path=graph)["version"])
    assert "123" not in json.dumps(tab.wait("problems", lambda event: event["problems"]))
    for name in ("secret.yaml", "other.yaml", "in.csv", "new.yaml"):
        with pytest.raises(Refused, match="not the graph or one of its groups"):
            tab.ask("read", path=str(scree.folder / name))
        with pytest.raises(Refused, match="not the graph or one of its groups"):
            tab.ask("save", path=str(scree.folder / name), text="", base="")


def test_a_slip_on_the_command_line_is_told_there(scree, view):
    server = view(scree.write("g.yaml", COUNTER))
    for words, message in [(["gone.yaml"], "cannot read 'gone.yaml'"),
                           (["g.yaml", "--set", "stpe=1"], "did you mean 'step'?"),
                           (["g.yaml", "--port", 70000], "--port must be from 0 to 65535"),
                           (["g.yaml", "--port", server.link.port], "choose another with --port")]:
        done = scree("view", *words, "--no-open", status=2)
        assert message in done.stderr and done.stdout == ""


def test_the_browser_gets_the_link_and_not_the_port(scree, view):
    opener = scree.folder / "xdg-open"
    opener.write_text('#!/bin/sh\n{ echo "$1"; ls -l /proc/$$/fd; } > part; mv part opened\n')
    opener.chmod(0o755)
    server = view(scree.write("g.yaml", COUNTER), opens=True,
                  env={**os.environ, "PATH": f"{scree.folder}:{os.environ['PATH']}"})
    for _ in range(600):
        if (scree.folder / "opened").exists():
            break
        time.sleep(0.1)
    link, files = (scree.folder / "opened").read_text().split("\n", 1)
    assert link == server.link.geturl() and "socket:" not in files
    socket.create_connection(("127.0.0.1", server.link.port)).close()


@pytest.mark.parametrize("flags", [[], ["--cache-budget", "0"], ["--bake", "baked"]])
def test_any_node_on_any_frame_is_what_inspect_shows(scree, view, flags):
    tab = view(scree.write("g.yaml", PILE), *flags).tab()
    for frame, node, output, name in [(20, "", "", "position.z"), (3, "", "", "position.x"),
                                      (25, "sim.stepped", "contacts", "impulse"),
                                      (7, "sim.stepped", "geometry", "velocity.z")]:
        assert tab.show(frame, node, output)["has_value"]
        expected = inspected(scree, name.removeprefix("position.").replace(".", "_"),
                             *([f"{node}.{output}"] if node else []), "--frame", frame)
        assert list(map(float, tab.column(name))) == pytest.approx(list(map(float, expected)), rel=1e-5)


def test_a_shape_is_shown_as_its_mesh(scree, view):
    tab = view(scree.write("g.yaml", PILE)).tab()
    assert tab.show(1, "boxes.shape")["has_value"]
    corner = dict(tab.ask("attributes", component="mesh", domain="point", index=0)["values"])["position"]
    assert [abs(float(text)) for text in corner.split(",")] == [0.5] * 3


def test_the_graph_has_zones_places_times_and_the_worlds_path(scree, view):
    tab = view(scree.write("g.yaml", PILE)).tab()
    graph = tab.wait("graph")
    nodes = graph["nodes"]
    stepped = next(node for node in nodes if node["key"] == "sim.stepped")
    assert nodes[stepped["frame"]]["key"] == "sim"
    line, column = stepped["from"]
    assert (scree.folder / "g.yaml").read_text().splitlines()[line - 1][column - 1:].startswith("stepped:")
    path = {nodes[wire[0]]["type"] for wire in graph["wires"] if wire[4] == "world"}
    assert {"physics_world", "apply_force_field", "time_step"} <= path and "rigid_bodies" not in path
    tab.show(1)
    assert tab.wait("status", lambda status: status["computed"] == [[1, 30]])["times"]["sim.stepped"] > 0


def test_the_spreadsheet_sorts_finds_and_shows_fields(scree, view):
    tab = view(scree.write("g.yaml", """
        nodes:
          twice: position.x * 2
          cloud: {type: points, count: 100000, position: "vec((index * 7919) % 100000 - 50000, 0, 0)"}
        outputs: {scene: $cloud}""")).tab()
    tab.show(1)
    xs = [i * 7919 % 100000 - 50000 for i in range(100000)]
    assert tab.column("position.x", first=99998, count=5) == [str(x) for x in xs[-5:]]
    by_x = {"column": "position", "cell": 0}
    assert tab.column("position.x", count=3, sort=by_x) == ["-50000", "-49999", "-49998"]
    assert tab.column("index", count=1, sort={**by_x, "descends": True}) == [str(xs.index(49999))]
    assert "777" in tab.column("index", count=10, sort=by_x, find=777)
    picked = tab.ask("attributes", component="points", domain="point", index=3)
    assert dict(picked["values"])["position"] == f"{xs[3]}, 0, 0"
    assert tab.show(1, "twice")["is_field"]
    assert tab.column("value", count=4) == [str(2 * x) for x in xs[:4]]


def test_a_save_from_any_editor_shows_and_a_broken_text_keeps_the_last_good_graph(scree, view):
    server = view(scree.write("g.yaml", COUNTER))
    tab, other = server.tab(), server.tab()
    assert tab.show(11)["summary"] == "20" and other.show(3)["summary"] == "4"
    scree.write("new.yaml", COUNTER.replace("$n + $step", "$n + $step * 10"))
    os.replace(scree.folder / "new.yaml", scree.folder / "g.yaml")
    tab.value_becomes("200")
    other.value_becomes("40")

    scree.write("g.yaml", COUNTER.replace("$n + $step", "$n + $stpe"))
    problem = tab.wait("problems", lambda event: event["problems"])["problems"][0]
    assert (problem["line"], problem["hint"]) == (7, "did you mean 'step'?")
    assert tab.show(6, "sim.more")["summary"] == "100"
    tab.ask("set", name="step", text="3")
    other.value_becomes("60")

    (scree.folder / "g.yaml").unlink()
    assert tab.wait("file", lambda file: file["text"] is None)
    tab.wait("problems", lambda event: "No such file" in event["problems"][0]["message"])
    scree.write("g.yaml", COUNTER)
    other.value_becomes("6")
    assert server.tab().wait("problems")["problems"] == []


def test_a_data_file_that_changes_shows(scree, view):
    tab = view(scree.write("g.yaml", "outputs: {g: {type: read_geometry, path: in.csv}}")).tab()
    assert "in.csv" in tab.show(1)["problems"][0]["message"]
    for count in (1, 2):
        (scree.folder / "in.csv").write_text("x,y,z\n" + "1,2,3\n" * count)
        tab.value_becomes("1 point" if count == 1 else "2 points")


def test_a_save_keeps_the_files_form_and_never_overwrites_anothers(scree, view):
    file = scree.folder / scree.write("g.yaml", COUNTER)
    text = file.read_text()
    file.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    tab = view("g.yaml").tab()
    path = tab.wait("files")["files"][0]["path"]
    read = tab.ask("read", path=path)
    assert read["text"] == text
    assert tab.ask("save", path=path, text=text + "# é\n", base=read["version"])["saved"]
    assert file.read_bytes() == b"\xef\xbb\xbf" + (text + "# é\n").replace("\n", "\r\n").encode()

    late = tab.ask("save", path=path, text="lost", base=read["version"])
    assert not late["saved"] and late["text"] == text + "# é\n"
    file.chmod(0o444)
    with pytest.raises(Refused, match="read-only"):
        tab.ask("save", path=path, text=text, base=late["version"])
    file.chmod(0o644)
    file.write_text(text + "# é\n", encoding="utf-16")
    assert "not UTF-8" in tab.wait("file", lambda file: "notice" in file)["notice"]


def test_defaults_are_saved_as_the_values_that_were_set(scree, view):
    scree.write("sub/g.yaml", """
        inputs:
          size: {type: float, default: 1, max: 9}   # Metres
          up:
            type: vector
            default: [0, 0, 1]
          turn: {type: rotation, default: [0, 0, 0]}
          label: {type: string, default: a}
          mesh: {type: geometry}
          kept: {type: int, default: 010}
        outputs: {size: $size, up: $up, turn: $turn, label: $label, mesh: $mesh, kept: $kept}""")
    (scree.folder / "my $points.csv").write_text("x,y,z\n1,2,3\n")
    settings = {"size": "1 / 3", "up": "1,2,3", "turn": "[0, 0, 90]", "label": "a: ${b}, #'\"",
                "mesh": "my $points.csv"}
    expected = scree.outputs("sub/g.yaml", *(f"--set={name}={text}" for name, text in settings.items()))
    tab = view("sub/g.yaml").tab()
    assert "'mesh' has no default" in tab.show(1)["problems"][0]["message"]
    with pytest.raises(Refused, match="at most 9"):
        tab.ask("set", name="size", text="10")
    for name, text in settings.items():
        tab.ask("set", name=name, text=text)
    tab.ask("save_defaults")
    assert tab.latest["settings"]["settings"] == []
    assert scree.outputs("sub/g.yaml") == expected
    text = (scree.folder / "sub/g.yaml").read_text()
    assert "max: 9}   # Metres" in text and "    default: [1, 2, 3]\n" in text and "default: 010}" in text


def test_a_setting_that_an_edit_outdates_is_left_out_and_named(scree, view):
    tab = view(scree.write("g.yaml", COUNTER), "--set", "step=5").tab()
    assert tab.show(3)["summary"] == "10"
    scree.write("g.yaml", COUNTER.replace("min: 0", "max: 4"))
    tab.value_becomes("4")
    assert "step=5 is left out" in tab.latest["problems"]["problems"][0]["message"]


def test_a_loop_without_end_is_told_stopped_and_edited_away(scree, view):
    tab = view(scree.write("g.yaml", LOOP)).tab()
    tab.ask("show", frame=2)
    assert tab.wait("activity", lambda activity: activity.get("seconds", 0) >= 1)["kind"] == "view"
    tab.ask("stop")
    message = tab.wait("shown")["problems"][0]["message"]
    assert "was stopped after" in message and "'loop.moved'" in message

    tab.ask("reload")
    tab.wait("activity", lambda activity: activity.get("kind") == "view" and activity["seconds"] == 0)
    tab.ask("set", name="from", text="5")
    tab.value_becomes("1")
    tab.wait("activity", lambda activity: activity.get("kind") == "ahead" and activity["frame"] == 5)
    assert tab.show(4)["summary"] == "3"


def test_running_out_of_memory_is_told_and_mended(scree, view):
    tab = view(scree.write("g.yaml", """
        inputs: {count: {type: int, default: 50000000}}
        outputs: {cloud: {type: points, count: $count, position: "vec(index, 0, 0)"}}"""),
               "--max-memory", "20M").tab()
    assert "past the limit of 20.0 MiB" in tab.show(1)["problems"][0]["message"]
    tab.ask("set", name="count", text="3")
    tab.value_becomes("3 points")


def test_an_export_is_the_file_that_run_writes(scree, view):
    tab = view(scree.write("g.yaml", PILE)).tab()
    tab.show(12, "sim.stepped", "contacts")
    camera = {"position": [6, -7, 4], "look_at": [0, 0, 1], "fov": 40, "width": 64, "height": 48}
    flags = ["--camera", "6,-7,4", "--look-at", "0,0,1", "--fov", 40, "--size", "64x48"]
    for name, first, last, more, words in [("a.glb", 1, 30, {}, []), ("a.png", 9, 9, camera, flags)]:
        tab.ask("export", path=f"new/{name}", first=first, last=last, **more)
        assert tab.wait("exported")["is_written"]
        scree("run", "g.yaml", "-o", name, "--frames", f"{first}..{last}", *words)
        assert (scree.folder / "new" / name).read_bytes() == (scree.folder / name).read_bytes()
    assert tab.ask("export", path="a.png", first=1, last=1)["exists"] == "a.png"

    files = scree.files()
    tab.ask("export", path="long.gif", first=1, last=100000)
    assert 0 <= tab.wait("activity", lambda activity: "progress" in activity)["progress"] < 1
    tab.ask("stop")
    assert not tab.wait("exported")["is_written"]
    assert scree.files() == files and tab.show(5)["has_value"]


@pytest.mark.parametrize("name", ["", "examples/storm", "tools/drop_props"])
def test_an_example_is_copied_with_all_that_it_needs(scree, view, name):
    stem = name.split("/")[-1] or "untitled"
    (scree.folder / stem).write_text("mine")
    tab = view().tab()
    offered = {item["name"] for item in tab.wait("hello")["gallery"] if item["description"]}
    assert offered == {f"{file.parent.name}/{file.stem}" for kind in ("examples", "tools")
                       for file in (scree.root / "graphs" / kind).glob("*.yaml")}
    with pytest.raises(Refused):
        tab.ask("start", name="../graphs/examples/wind")
    tab.ask("start", name=name)
    copy = tab.wait("opened")["name"]
    assert copy == f"{stem}-2/{stem}.yaml" and (scree.folder / stem).read_text() == "mine"
    words = ["--frame", 1, *(["--set", "count=3"] if "tools" in name else [])]
    done = scree("run", copy, *words, stdin=subprocess.DEVNULL)
    assert done.stderr == ""
    if name:
        assert done.stdout == scree("run", scree.root / "graphs" / f"{name}.yaml", *words).stdout
    else:
        assert "37 bodies" in done.stdout
