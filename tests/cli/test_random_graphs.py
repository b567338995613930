"""Seeded, well-typed graphs, against a plain evaluation that caches, moves and hoists nothing.

Every value is a small int, or a geometry that stands for the list of its points' `i@a`. A term is its
YAML, with a function from an environment to its value.
"""
import itertools
import json
import random

import pytest

FPS = 12
LAST_FRAME = 4


class Environment:
    def __init__(self, frame, ticks, values=None, iteration=None):
        self.frame, self.ticks, self.values, self.iteration = frame, ticks, values or {}, iteration

    def at(self, frame, ticks):
        return Environment(frame, ticks)

    def inside(self, values, iteration):
        return Environment(self.frame, self.ticks, {**self.values, **values}, iteration)


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = (f"n{i}_" for i in itertools.count())

    def link(self, scope, kind):
        choices = [entry for entry in scope if entry[0] == kind]
        return self.random.choice(choices[-4:] if self.random.random() < 0.6 else choices)[1:]

    def number(self, scope, depth=2):
        if depth == 0 or self.random.random() < 0.3:
            return self.link(scope, "int")
        (a, f), (b, g), (c, h) = (self.number(scope, depth - 1) for _ in range(3))
        return self.random.choice([
            (f"(({a} + {b} * 3) % 101)", lambda e: (f(e) + g(e) * 3) % 101),
            (f"min({a}, {b})", lambda e: min(f(e), g(e))),
            (f"if({a} % 2 == 0, {b}, {c})", lambda e: g(e) if f(e) % 2 == 0 else h(e))])

    def value(self, scope, kind):
        return self.number(scope) if kind == "int" else self.link(scope, kind)

    def node(self, scope, name, depth):
        """The node's YAML, and its outputs as entries for the scope."""
        n, number = self.number(scope)
        (g, first), (h, second) = self.link(scope, "geo"), self.link(scope, "geo")
        kind = self.random.choice(["edit"] * 3 + ["sum", "number", "switch", "switch", "delete", "join"]
                                  + ["zone", "zone", "for_each"] * (depth < 3))
        if kind == "for_each":
            return self.for_each(scope, name, depth)
        if kind == "zone":
            return self.zone(scope, name, depth)
        if kind == "number":
            return n, [("int", f"${name}", number)]
        if kind == "sum":
            return ({"type": "statistic", "geometry": g, "value": "i@a"},
                    [("int", f"(${name}.sum % 101)", lambda e: sum(first(e)) % 101)])
        yaml, function = {
            "edit": ({"type": "set_attributes", "geometry": g, "selection": "index % 3 != 1",
                      "values": {"i@a": f"(i@a * 2 + index + {n}) % 101"}},
                     lambda e: (lambda k: [(a * 2 + i + k) % 101 if i % 3 != 1 else a
                                           for i, a in enumerate(first(e))])(number(e))),
            "switch": ({"type": "switch", "condition": f"{n} % 2 == 0", "then": g, "else": h},
                       lambda e: first(e) if number(e) % 2 == 0 else second(e)),
            "delete": ({"type": "delete", "geometry": g, "selection": "i@a % 4 == 0"},
                       lambda e: [a for a in first(e) if a % 4]),
            "join": ({"type": "delete", "geometry": {"type": "join_geometry", "geometry": [g, h]},
                      "selection": "index >= 9"}, lambda e: (first(e) + second(e))[:9])}[kind]
        return yaml, [("geo", f"${name}", function)]

    def nodes(self, scope, count, depth):
        written = {}
        for name in itertools.islice(self.names, count):
            written[name], outputs = self.node(scope, name, depth)
            scope += [(kind, text, self.as_written(function, scope, written[name]))
                      for kind, text, function in outputs]
        items = list(written.items())
        self.random.shuffle(items)
        return dict(items)

    def as_written(self, function, scope, yaml):
        """Evaluates a node where it was written, whoever reads it."""
        counter = next((entry[2] for entry in reversed(scope) if entry[0] == "counter"), lambda e: None)
        text = json.dumps(yaml)
        simulated = '"simulation"' in text or any(entry[0] == "simulated" and entry[1] in text
                                                  for entry in scope)
        top_level = not any(entry[0] == "body" for entry in scope)
        known = {}

        def evaluate(e):
            ticks = e.frame * 12 - 12 if simulated and top_level else e.ticks
            key = (e.frame, ticks, repr(e.values) if not top_level else "")
            if key not in known:
                known[key] = function(Environment(e.frame, ticks, e.values, counter(e)))
            return known[key]
        evaluate.simulated = simulated
        return evaluate

    def for_each(self, scope, name, depth):
        source, points = self.link(scope, "geo")
        item = next(self.names)
        inner = [entry for entry in scope if entry[1] != "iteration"] + [
            ("body", "", None), ("counter", "", lambda e: e.values[name]),
            ("int", "iteration", lambda e: e.iteration), ("int", f"${item}", lambda e: e.values[item])]
        body = self.nodes(inner, self.random.randint(0, 4), depth + 1)
        made, make = self.link(inner, "geo")

        def result(e):
            return [a for i, value in enumerate(points(e)[:3])
                    for a in make(e.inside({item: value, name: i}, i))[:2]]

        yaml = {"type": "for_each", "geometry": source, "selection": "index < 3", "values": {item: "i@a"},
                "nodes": body,
                "outputs": {"geometry": {"type": "delete", "geometry": made, "selection": "index > 1"}}}
        return yaml, [("geo", f"${name}", result)]

    def zone(self, scope, name, depth):
        simulation = depth == 0 and self.random.random() < 0.5
        kinds = {next(self.names): self.random.choice(["int", "geo"])
                 for _ in range(self.random.randint(1, 3))}
        initial = {item: self.value(scope, kind) for item, kind in kinds.items()}
        (count, passes), (skip, skips) = self.number(scope, 1), self.number(scope, 1)
        inner = [entry for entry in scope if entry[1] != "iteration"] + [("body", "", None)]
        if not simulation:
            inner += [("counter", "", lambda e: e.values[name]), ("int", "iteration", lambda e: e.iteration)]
        inner += [(kind, f"${item}", lambda e, item=item: e.values[item]) for item, kind in kinds.items()]
        body = self.nodes(inner, self.random.randint(0, 5), depth + 1)
        following = {item: self.value(inner, kind) for item, kind in kinds.items()
                     if self.random.random() < 0.9}
        (until, stops), (extra, last) = self.number(inner, 1), self.link(inner, "geo")

        def run_passes(state, environments):
            for i, e in enumerate(environments):
                e = e.inside({**{item: state[item] for item in kinds}, name: i}, i)
                state = {**state, **{item: f(e) for item, (_, f) in following.items()}, "extra": last(e)}
                if not simulation and stops(e) % 5 == 0:
                    break
            return state

        def result(e):
            start = e.at(1, 0) if simulation else e
            state = {"extra": [], **{item: f(start) for item, (_, f) in initial.items()}}
            if not simulation:
                return run_passes(state, [e] * (passes(e) % 4))
            for frame in range(2, e.frame + 1):
                now = e.at(frame, frame * 12 - 12)
                steps = 0 if skips(now) % 5 == 0 else passes(now) % 3 + 1
                state = run_passes({**state, "extra": []},
                                   [e.at(frame, now.ticks - 12 + 12 * (i + 1) // steps)
                                    for i in range(steps)])
            return state

        yaml = {"state": {item: text for item, (text, _) in initial.items()}, "nodes": body,
                "next": {item: text for item, (text, _) in following.items()}, "outputs": {"extra": extra}}
        yaml.update({"type": "simulation", "substeps": f"{count} % 3 + 1", "skip": f"{skip} % 5 == 0"}
                    if simulation
                    else {"type": "repeat", "iterations": f"{count} % 4", "until": f"{until} % 5 == 0"})
        return yaml, [(kind, f"${name}.{item}", lambda e, item=item: result(e)[item])
                      for item, kind in {**kinds, "extra": "geo"}.items()]


def generate(seed):
    generator = Generator(seed)
    scope = [("int", "7", lambda e: 7), ("int", "$given", lambda e: 2), ("int", "frame", lambda e: e.frame),
             ("int", f"int(time * {FPS * 12} + 0.5)", lambda e: e.ticks),
             ("geo", "$cloud", lambda e: [1, 2, 3, 4, 5])]
    nodes = {"cloud": {"type": "set_attributes", "geometry": {"type": "points", "count": 5},
                       "values": {"i@a": "index + 1"}}}
    for _ in range(generator.random.randint(3, 12)):
        known = len(scope)
        nodes.update(generator.nodes(scope, 1, 0))
        scope += [("simulated", text.strip("(").split()[0].split(".")[0], None)
                  for _, text, function in scope[known:] if function.simulated]
    outputs = {f"out{i}": generator.link(scope, kind) for i, kind in enumerate(["int", "geo", "geo"])}
    graph = {"scree": 1, "frames": {"end": LAST_FRAME, "fps": FPS}, "nodes": nodes,
             "inputs": {"given": {"type": "int", "default": 2}},
             "outputs": {name: text for name, (text, _) in outputs.items()}}
    end = Environment(LAST_FRAME, LAST_FRAME * 12 - 12)
    return graph, {name: function(end) for name, (_, function) in outputs.items()}


@pytest.mark.parametrize("seed", range(300))
def test_the_optimized_run_equals_a_plain_evaluation(scree, seed):
    graph, expected = generate(seed)
    (scree.folder / "g.yaml").write_text(json.dumps(graph, indent=1))
    for threads in (1, 4):
        got = scree.outputs("g.yaml", "--threads", threads)
        assert {name: value if isinstance(value, int) else value and value["points"]["point"]["a"] or []
                for name, value in got.items()} == expected
