"""Hover, definition, references, rename and the outline."""
import pytest
from editor import ROOT, Refused, text_in

GRAPH = """\
inputs:
  size: {type: float, default: 2, min: 0, description: How large}
nodes:
  twice(x): $x * $size
  box: {type: box_mesh, size: $twice(1), description: The crate}
  speed: length(velocity) + f@heat
  stats: {type: statistic, geometry: $box, value: position}
  loop:
    type: repeat
    iterations: 2
    state: {size: $size}
    nodes: {more: $size + time}
    next: {size: $more}
  part: {type: parts/part.yaml, width: $loop.size}
  hot: {type: set_attributes, geometry: $box, values: {f@heat: $part.area}}
outputs: {top: $stats.max.z}
"""
PART = """\
description: A square.
inputs:
  width: {type: float, description: How wide}
outputs:
  area: $width ^ 2
"""


@pytest.fixture
def at(editor):
    editor.save("parts/part.yaml", PART)

    def place(words):
        assert GRAPH.count(words.replace("¦", "")) == 1
        return editor.show(GRAPH.replace(words.replace("¦", ""), words))

    return place


@pytest.mark.parametrize("words, said", [
    ("* $si¦ze", ["size: float", "How large", "default: 2, min: 0"]),
    ("geometry: ¦$box, value:", ["box: geometry", "box_mesh", "The crate"]),
    ("spe¦ed:", ["speed: float field"]),
    ("$tw¦ice", ["twice(x)", "$x * $size"]),
    ("$mo¦re", ["more: float"]),
    ("$stats.m¦ax", ["$stats.max: vector"]),
    ("$part.a¦rea", ["$part.area: float"]),
    ("box_m¦esh", ["box_mesh", "Sockets", "size: vector", "Outputs"]),
    ("parts/pa¦rt.yaml", ["A square.", "width: float", "How wide"]),
    ("wid¦th", ["width: float", "How wide"]),
    ("itera¦tions", ["iterations: int", "How many passes"]),
    ("len¦gth", ["length(vector", "→ float"]),
    ("velo¦city", ["velocity: vector field", "m/s"]),
    ("+ f@h¦eat", ["f@heat: float field"]),
    ("ti¦me", ["time: float", "Seconds"]),
    ("inp¦uts", ["What a user may set"]),
])
def test_hover_gives_the_type_and_the_documentation(at, words, said):
    text = at(words).hover()
    assert [part for part in said if part not in text] == []


def test_hover_is_silent_on_a_number_and_keeps_a_description_text(at, editor):
    assert at("default: ¦2").hover() is None
    editor.show("nodes: {a¦: {type: points, description: '<img src=x> ![a](b) `c<d`'}}")
    assert r"\<img src=x> !\[a](b) `c<d`" in editor.hover()


@pytest.mark.parametrize("words, place", [
    ("* $si¦ze", ("graph.yaml", 3, "size")),
    ("{size: $si¦ze}", ("graph.yaml", 3, "size")),
    ("$si¦ze + time", ("graph.yaml", 12, "size")),
    ("next: {si¦ze", ("graph.yaml", 12, "size")),
    ("$loop.si¦ze", ("graph.yaml", 12, "size")),
    ("$¦x", ("graph.yaml", 5, "x")),
    ("$tw¦ice", ("graph.yaml", 5, "twice")),
    ("$stats.m¦ax", ("graph.yaml", 8, "stats")),
    ("+ f@h¦eat", ("graph.yaml", 16, "f@heat")),
    ("parts/pa¦rt.yaml", ("parts/part.yaml", 1, "")),
    ("wid¦th", ("parts/part.yaml", 4, "width")),
    ("$part.a¦rea", ("parts/part.yaml", 6, "area")),
])
def test_definition(at, words, place):
    editor = at(words)
    assert editor.places(editor.here("definition")) == [place]


def test_a_library_group_is_given_only_to_a_client_that_can_show_it(start):
    text = "outputs: {a: {type: settle, max_st¦eps: 1}}"
    assert start().show(text).here("definition") == []
    editor = start(initializationOptions={"showsLibrary": True})
    [place] = editor.show(text).here("definition")
    given = editor.ask("workspace/textDocumentContent", uri=place["uri"])["text"]
    assert given == (ROOT / "graphs/library/settle.yaml").read_text()
    assert text_in(given, place["range"]) == "max_steps"
    with pytest.raises(Refused, match="not a group of the library"):
        editor.ask("workspace/textDocumentContent", uri=editor.uri())


def test_references_mind_scopes_and_reach_other_files(at):
    def lines(words, with_definition):
        editor = at(words)
        return [place[:2] for place in editor.places(
            editor.here("references", context={"includeDeclaration": with_definition}))]

    assert lines("* $si¦ze", False) == [("graph.yaml", 5), ("graph.yaml", 12)]
    assert lines("$loop.si¦ze", True) == [("graph.yaml", line) for line in (12, 13, 14, 15)]
    assert lines("wid¦th", True) == [("graph.yaml", 15), ("parts/part.yaml", 4), ("parts/part.yaml", 6)]
    assert lines("+ f@h¦eat", True) == [("graph.yaml", 7), ("graph.yaml", 16)]


def test_the_outline_nests_zones_also_in_a_broken_file(editor):
    def tree(symbols):
        for each in symbols:
            assert text_in(editor.text(), each["selectionRange"]) == each["name"]
            assert text_in(editor.text(), each["range"]).startswith(each["name"])
        return [(each["name"], tree(each["children"])) if each["children"] else each["name"]
                for each in symbols]

    symbols = editor.show(GRAPH.replace("The crate}", "The crate")).here("documentSymbol")
    assert tree(symbols) == ["size", "twice", "box", "speed", "stats", ("loop", ["size", "more"]), "part",
                             "hot", "top"]
    assert symbols[5]["detail"] == "repeat" and text_in(editor.text(), symbols[5]["range"]).endswith("$more}")


@pytest.mark.parametrize("text", [
    # OLD is to be renamed, and `old` is something else of the same name.
    "nodes: {¦OLD: 1, older: $OLD+$OLD} # $old\noutputs: {old: $older}",
    "nodes: {'¦OLD': 1}\noutputs:\n  a: '''$old'' + if($OLD > 0, ''a'', ''b'')'\n  b: \"1 +\\t$OLD\"\n"
    "  c: >-\n    1 +\n    $OLD",
    "nodes: {¦OLD: 1}\noutputs: {a: {type: warning, geometry: empty, condition: true, description: $old,\n"
    "  message: 'is $old, $${$old} or ${$OLD + 1}'}}",
    "nodes: {¦OLD: \"'x'\"}\n"
    "outputs: {a: {type: set_attributes, geometry: empty, values: {s@a: $OLD, s@b: a $old}}}",
    "nodes: {OLD: 1, f(old): $old, g(x): $¦OLD}\noutputs: {a: $f($OLD)}",
    "nodes:\n  old: 1\n  f(a, ¦OLD): $OLD + $a\noutputs: {a: $old}",
    "nodes:\n  OLD(a): $a\noutputs: {a: $¦OLD($OLD(1))}",
    "nodes:\n  old: 1\n"
    "  z: {type: repeat, iterations: $old, state: {OLD: $old}, next: {OLD: $OLD}, until: $OLD > 1}\n"
    "outputs: {a: $z.¦OLD}",
    "nodes:\n  z: {type: for_each, geometry: empty, values: {old: index}, outputs: {¦OLD: $old}}\n"
    "outputs: {a: $z.OLD}",
    "inputs: {¦OLD: {type: graph, default: none}, b: {type: geometry, default: a$old.obj}}\n"
    "outputs: {a: {type: $OLD, geometry: $b}}",
    "nodes:\n  ¦OLD: 1\n  a: &base {type: points, count: $OLD}\n  b: {<<: *base}\n  c:\n  - $OLD\n  - 1\n"
    "  - 2\noutputs: {a: *base}",
    "nodes:\n  ¦OLD: 1\n  a: {type: no_such, socket: $OLD\n  b: $OLD +\noutputs: {a: $OLD}",
])
def test_rename_changes_the_name_and_nothing_like_it(editor, text):
    assert editor.show(text.replace("OLD", "old")).renamed("größe") == {
        "graph.yaml": "scree: 1\n" + text.replace("¦", "").replace("OLD", "größe")}


def test_renaming_a_groups_socket_reaches_its_users_on_the_disk(at):
    editor = at("wid¦th")
    editor.save("other/user.yaml", "outputs: {a: {type: ../parts/part.yaml, width: 1}}")
    editor.save("part.yaml", PART)
    editor.save("unrelated.yaml", "outputs: {a: {type: ./part.yaml, width: 1}}")
    texts = editor.renamed("side")
    assert texts == {name: editor.text(name).replace("width", "side")
                     for name in ("graph.yaml", "other/user.yaml", "parts/part.yaml")}


ZONE = "nodes:\n  a: 1\n  z: {type: repeat, iterations: 1, %s}\noutputs: {o: %s}"


@pytest.mark.parametrize("text, name, reason", [
    ("nodes: {a¦: 1}", "two words", "not a name"),
    ("nodes: {a¦: 1}", "", "not a name"),
    ("nodes: {a¦: 1}", "b: 1, c", "not a name"),
    ("inputs: {b: {type: int}}\nnodes: {a¦: 1}", "b", "already taken, on line 2"),
    ("nodes:\n  f(a¦, b): 1", "b", "already taken"),
    ("outputs: {a¦: 1, b: 2}", "b", "already taken"),
    ("inputs: {a¦: {type: int}}", "type", "used as a group"),
    ("nodes:\n  a¦: 1\n  f(x): $x + $a", "x", "lead to something else"),
    ("nodes: {a¦: 1, c: $missing}", "missing", "lead to something else"),
    (ZONE % ("state: {s¦: 0}, next: {s: $a}", "$z"), "a", "lead to something else"),
    (ZONE % ("state: {s¦: 0}", "$z.s"), "iterations", "zone's own output"),
    (ZONE % ("state: {s¦: 0, geometry: [1, 2, 3]}", "$z.x"), "x", "lead to something else"),
    (ZONE % ("state: {s: 0, geo¦metry: empty}", "$z"), "mesh", "no main output"),
    ("nodes: {a¦: 1, b: \"$\\x61\"}\noutputs: {o: $b}", "c", "would break"),
    ("outputs: {a: {type: poi¦nts}}", "b", "only a name"),
    ("outputs: {a: {type: for_each, geometry: empty, outputs: {b: $ele¦ment}}}", "c", "only a name"),
    ("outputs: {a: {type: settle, max_s¦teps: 1}}", "b", "the library's"),
    ("outputs: {a: f@he¦at}", "b", "attribute"),
])
def test_rename_refuses_what_would_change_the_meaning(editor, text, name, reason):
    with pytest.raises(Refused, match=reason):
        editor.show(text).renamed(name)


def test_rename_refuses_a_socket_that_another_group_relies_on(editor):
    editor.save("user.yaml",
                "outputs: {a: {type: settle, geometry: {type: physics_world}, behavior: ./edit.yaml}}")
    editor.show("inputs: {geo¦metry: {type: geometry}}\noutputs: {geometry: $geometry}", "edit.yaml")
    with pytest.raises(Refused, match="would break user.yaml"):
        editor.renamed("bodies")
