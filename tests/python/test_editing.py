"""A running instance that is edited, against new instances that have no past."""

import json
import random

import numpy as np
import pytest

import scree

MIB = 1 << 20
LAST_FRAME = 12


class Project:
    """A graph with two simulations, files, warnings and a fault, whose numbers and links can be edited."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = [self.random.randrange(4) for _ in range(24)]
        self.files = {"a.csv": 1, "b.csv": 2}

    def edit(self):
        self.numbers[self.random.randrange(len(self.numbers))] = self.random.randrange(4)

    def read(self, path):
        if path in self.files:
            version = self.files[path]
            return "x,y,z\n" + "".join(f"{i},{version},{i + 2}\n" for i in range(version + 1))

    def program(self):
        n = self.numbers

        def warned(geometry, condition, message):
            return {"type": "warning", "geometry": geometry, "condition": condition, "message": message}

        def moved(geometry, by):
            return {"type": "set_attributes", "geometry": geometry,
                    "values": {"position": f"position + {by}"}}

        nodes = {
            "scan": {"type": "read_geometry", "path": "ab"[n[0] % 2] + ".csv"},
            "seeds": warned(moved("$scan", f"{n[1]} * 0.1"), f"$lift > {n[2]}", "lifted by ${$lift}"),
            "floor": {"type": "rigid_bodies", "shape": {"type": "plane_shape"}, "motion": "static"},
            "boxes": {"type": "rigid_bodies", "points": "$seeds", "shape": {"type": "box_shape"},
                      "position": "position * 0.5", "rotation": "random_rotation(1)", "friction": n[3] / 4},
            "world": {"type": "physics_world", "bodies": ["$floor", "$boxes"]},
            "early": {"type": "time_step", "geometry": "$world", "delta_time": n[4] / 10},
            "sim": {"type": "simulation", "substeps": 1 + n[5] // 3,
                    "state": {"w": "$early", "age": 0}, "nodes": {
                "blown": {"type": "apply_force_field", "geometry": "$w", "force": [["$wind", 0, n[6]]]},
                "told": warned("$blown", f"frame > {3 * n[7]} and $wind > 1", "windy on ${frame}"),
                "stepped": {"type": "time_step", "geometry": "$told"}},
                "next": {"w": "$stepped", "age": "$age + 1"}, "outputs": {"contacts": "$stepped.contacts"}},
            "high": {"type": "statistic", "geometry": "$sim.w", "value": "position.z"},
            "trail": {"type": "simulation", "state": {"g": "$cloud"}, "next": {"g": {
                "type": "join_geometry",
                "geometry": ["$g", {"type": "points",
                                    "position": ["$high.max" if n[8] else "time", n[9], 0]}]}}},
            "ahead": {"type": "time_step", "geometry": {"type": "fork_world", "geometry": "$sim.w"}},
            "pieces": {"type": "for_each", "geometry": "$seeds" if n[10] % 2 else "$trail.g",
                       "values": {"at": "position"}, "outputs": {"geometry": warned(
                           moved({"type": "box_mesh", "size": 1 + n[11]}, "$at"), f"iteration >= {n[12]}",
                           "pass ${iteration}")}},
            "grown": {"type": "repeat", "iterations": n[13], "state": {"g": "$seeds"},
                      "next": {"g": moved("$g", "$lift" if n[14] % 2 else "iteration")}},
            "painted": {"type": "set_attributes", "geometry": ["$sim.w", "$sim.w", "$sim.w", "$ahead"][n[15]],
                        "values": {"color": ["$paint", n[16] / 4, 0]}},
            "chosen": {"type": "switch", "condition": f"$paint > {n[17]}", "then": "$grown",
                       "else": warned("$cloud", f"frame % 4 == {n[18]}", "a plain cloud")},
            "guard": f"sample($scan, position.x, if(frame == {9 + n[19]} and $paint > 2, 99, 0))",
        }
        outputs = {"scene": "$painted", "pieces": "$pieces", "chosen": "$chosen", "guard": "$guard",
                   "extra": ["$trail.g", "$sim.contacts", "$seeds", "$grown"][n[20]],
                   "age": "$sim.age" if n[21] else 0}
        inputs = {"wind": {"type": "float", "default": n[22] // 3}, "lift": {"type": "float", "default": 0},
                  "paint": {"type": "float", "default": 1}, "cloud": {"type": "geometry", "default": "empty"}}
        order = list(nodes) if n[23] % 2 else list(reversed(nodes))
        text = {"scree": 1, "inputs": inputs, "nodes": {name: nodes[name] for name in order},
                "outputs": outputs}
        return scree.Program(text=json.dumps(text, indent=1), resolver=self.read)


def bits(value):
    if not isinstance(value, scree.Geometry):
        return value
    tables = [value.attributes(component, domain) for component in ("points", "mesh", "physics")
              for domain in ("point", "edge")]
    return [[(name, np.asarray(table[name]).tolist()) for name in table] for table in tables]


def result(instance, frame):
    try:
        instance.evaluate(frame)
    except scree.RunError as error:
        return str(error)
    return {name: bits(instance[name]) for name in instance}, [each.text for each in instance.frame_warnings]


def engines():
    for engine in "jolt", "bullet":
        try:
            scree.Instance(scree.Program(text="scree: 1\noutputs: {x: 1}"), engine=engine)
            yield engine
        except scree.Error:
            continue


@pytest.mark.parametrize("engine", list(engines()))
@pytest.mark.parametrize("seed", range(20))
def test_every_result_equals_a_fresh_runs(seed, engine):
    project = Project(seed)
    dice = project.random
    program, changes, past = project.program(), [], []
    instance = scree.Instance(program, engine=engine, threads=dice.choice([1, 2]),
                              cache_budget=dice.choice([0, 1000, 30_000, 200_000, 64 * MIB, 64 * MIB]))
    frame = 1
    for _ in range(40):
        action = dice.choice(["edit", "edit", "undo", "file", "set", "set", "steer", "cancel",
                              "jump", "jump"])
        if action in ("edit", "undo", "file"):
            if action == "edit":
                past.append(list(project.numbers))
                project.edit()
            elif action == "undo" and past:
                project.numbers = past.pop()
            elif action == "file":
                project.files[dice.choice(list(project.files))] = dice.randrange(1, 4)
            program = project.program()
            instance.update(program)
        elif action in ("set", "steer"):
            name = dice.choice(["wind", "lift", "paint", "cloud"])
            value = dice.randrange(4)
            changes.append((0 if action == "set" else dice.randint(1, LAST_FRAME), name,
                            scree.Geometry.from_points(np.ones((value, 3))) if name == "cloud" else value))
            instance.set_from(*changes[-1])
        elif action == "cancel":
            instance.cancel()
            with pytest.raises(scree.Canceled):
                instance.evaluate(frame)
        following = frame % LAST_FRAME + 1
        frame = dice.randint(1, LAST_FRAME) if action == "jump" else dice.choice([frame, following])

        fresh = scree.Instance(program, engine=engine, threads=1)
        for change in changes:
            fresh.set_from(*change)
        expected = result(fresh, frame)
        assert result(instance, frame) == expected, action
        assert isinstance(expected, str) or expected[1] == [each.text for each in fresh.warnings]


def test_a_python_node_runs_again_only_if_it_or_its_inputs_change():
    calls = []

    def doubler(factor):
        return scree.Node("scaled", [scree.Socket("x", "float")], [scree.Socket("y", "float")],
                          lambda x: calls.append(x) or x * factor)

    def program(node, x, offset):
        text = f"scree: 1\nnodes: {{s: {{type: scaled, x: {x}}}}}\noutputs: {{y: $s + {offset}}}"
        return scree.Program(text=text, nodes=[node])

    twice = doubler(2)
    instance = scree.Instance(program(twice, 1, 0), cache_budget=MIB)
    results = [instance.evaluate()["y"]]
    for edit in (twice, 1, 10), (twice, 3, 10), (twice, 1, 20), (doubler(5), 1, 20):
        instance.update(program(*edit))
        results.append(instance.evaluate()["y"])
    assert (results, calls) == ([2, 12, 16, 22, 25], [1, 3, 1])


def test_an_edit_that_does_not_fit_the_inputs_changes_nothing():
    text = "scree: 1\ninputs: {n: {type: int, default: 1, max: %d}}\noutputs: {n: $n}"
    instance = scree.Instance(scree.Program(text=text % 9), {"n": 5})
    with pytest.raises(scree.InvalidError, match="at most 3"):
        instance.update(scree.Program(text=text % 3))
    assert instance.evaluate()["n"] == 5


FED = """
scree: 1
inputs: {cloud: {type: geometry, default: empty}}
nodes:
  all: {type: statistic, geometry: $cloud, value: position.x}
  sim: {type: simulation, state: {total: 0.0}, next: {total: $total + $all.max}}
outputs: {total: $sim.total}
"""


def feed(instance, frame):
    instance.set_from(frame, "cloud", scree.Geometry.from_points(np.full((10_000, 3), frame)))
    return instance.evaluate(frame)["total"]


def test_recorded_changes_count_against_the_memory_limit():
    instance = scree.Instance(scree.Program(text=FED), max_memory=4 * MIB)
    with pytest.raises(scree.Error, match="(?s)past the limit.*forget_before"):
        for frame in range(2, 40):
            feed(instance, frame)


@pytest.mark.parametrize("window", [0, 5])
def test_forgetting_bounds_the_memory_and_keeps_the_window(window):
    instance = scree.Instance(scree.Program(text=FED), max_memory=4 * MIB)
    for frame in range(2, 201):
        assert feed(instance, frame) == sum(range(2, frame + 1))
        instance.forget_before(frame - window)
    copy = scree.Instance(instance.program)
    copy.restore(instance.save())
    assert feed(copy, 201) == sum(range(2, 202))
    assert instance.evaluate(200 - window)["total"] == sum(range(2, 201 - window))
    with pytest.raises(scree.InvalidError, match="'cloud' were forgotten"):
        instance.evaluate(199 - window)
    instance.set("cloud", scree.Geometry.from_points(np.ones((1, 3))))
    assert instance.evaluate(4)["total"] == 3


def test_an_instance_goes_on_after_a_timeout_and_its_hint_names_no_flag():
    text = ("scree: 1\ninputs: {n: {type: int}}\n"
            "outputs: {x: {type: repeat, iterations: $n, state: {x: 0}, next: {x: $x + 1}}}")
    instance = scree.Instance(scree.Program(text=text), {"n": 2**31 - 1}, timeout=0.2)
    with pytest.raises(scree.RunError, match="time limit") as raised:
        instance.evaluate()
    assert raised.value.diagnostics[0].hint == "raise the limit with the option 'timeout'"
    instance.set("n", 3)
    assert instance.evaluate()["x"] == 3


@pytest.mark.parametrize("name", ["for_each", "group_statistic"])
def test_a_hosts_node_wins_over_a_later_built_in(name):
    node = scree.Node(name, [scree.Socket("x", "int")], [scree.Socket("y", "int")], lambda x: x + 1)
    program = scree.Program(text=f"scree: 1\noutputs: {{y: {{type: {name}, x: 4}}}}", nodes=[node])
    assert scree.Instance(program).evaluate()["y"] == 5


STEERED = """
scree: 1
inputs: {w: {type: float, default: %d}}
nodes:
  scan: {type: statistic, geometry: {type: read_geometry, path: a.csv}, value: position.x}
  sim: {type: simulation, state: {x: 0.0}, next: {x: $x + $w + $scan.max}}
outputs: {x: $sim.x}
"""


def steered(default=0):
    return scree.Program(text=STEERED % default, resolver=lambda path: "x,y,z\n1,0,0\n")


def forgetful():
    """At frame 9, where x is 8 and the sum of 5 to 9."""
    instance = scree.Instance(steered())
    for frame in range(5, 10):
        instance.set_from(frame, "w", frame)
        instance.evaluate(frame).forget_before(frame)
    return instance


def test_after_forgetting_an_edit_goes_on_unless_it_changes_the_past():
    instance = forgetful()
    instance.update(steered())
    instance.forget_before(9)
    assert instance.evaluate(10)["x"] == 9 + 35 + 9
    instance.update(steered(100))
    with pytest.raises(scree.RunError, match="must be replayed"):
        instance.evaluate(10)
    instance.update(steered())
    assert instance.evaluate(11)["x"] == 10 + 35 + 18


def test_a_restored_instance_follows_defaults_and_starts_afresh():
    instance = scree.Instance(steered())
    instance.restore(forgetful().save())
    instance.set("w", 9)
    assert instance.evaluate(12)["x"] == 11 * 10
    instance.restore(scree.Instance(steered()).evaluate(3).save())
    instance.update(steered(100))
    assert instance.evaluate(3)["x"] == 2 * 101


@pytest.mark.parametrize("budget", [0, MIB])
def test_a_clip_that_is_named_again_is_read_again(budget, tmp_path):
    writer = scree.Program(text="scree: 1\ninputs: {x: {type: float}}\noutputs:\n"
                                "  g: {type: transform_geometry, geometry: {type: box_mesh},\n"
                                "    translation: 'vec($x + frame, 0, 0)'}")
    text = ("scree: 1\ninputs: {file: {type: path}}\nnodes:\n"
            "  read: {type: read_geometry, path: $file, animation: first}\n"
            "  all: {type: statistic, geometry: $read, value: position.x}\noutputs: {x: $all.mean}")
    instance = scree.Instance(scree.Program(text=text), cache_budget=budget)
    for x, frame in enumerate([1, 1, 2, 2, 3]):
        scree.Instance(writer, {"x": 10 * x}).write(tmp_path / "a.glb", frames=range(1, 4))
        instance.set("file", tmp_path / "a.glb")
        assert instance.evaluate(frame)["x"] == pytest.approx(10 * x + frame)


@pytest.mark.parametrize("budget", [0, MIB])
def test_a_file_that_is_named_again_is_read_again(budget, tmp_path):
    text = ("scree: 1\ninputs: {scan: {type: geometry, default: empty}}\n"
            "nodes: {all: {type: statistic, geometry: $scan, value: position.x}}\noutputs: {x: $all.max}")
    instance = scree.Instance(scree.Program(text=text), cache_budget=budget)
    for x, frame in enumerate([1, 1, 2, 2, 3]):
        (tmp_path / "scan.csv").write_text(f"x,y,z\n{x},0,0\n")
        instance.set_from(frame, "scan", tmp_path / "scan.csv")
        assert instance.evaluate(frame)["x"] == x
