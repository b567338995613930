"""Diagnostics, and their quick fixes."""
import json
import subprocess

import pytest
from editor import SCREE, SHIPPED, edited, text_in


def marked(editor, name=None):
    return [(text_in(editor.text(name), each["range"]), each["message"].split("\n")[0])
            for each in editor.problems(name)]


def test_they_are_those_of_scree_check_and_follow_each_change(editor):
    text = """\
        nodes:
          a: {type: points, cuont: 3}
          b: $c + 1
          c: $b * sine(2)
        outputs: {a: $a, a: 1}
        """
    editor.save("graph.yaml", text)
    checked = subprocess.run([SCREE, "check", "graph.yaml", "--json"], cwd=editor.folder, capture_output=True)
    expected = [(each["line"], each["column"], "\n".join(filter(None, [each["message"], each["hint"]])),
                 [note["message"] for note in each["notes"]])
                for each in json.loads(checked.stdout)["errors"]]
    found = [(each["range"]["start"]["line"] + 1, each["range"]["start"]["character"] + 1, each["message"],
              [note["message"] for note in each.get("relatedInformation", [])])
             for each in editor.show(text).problems()]
    assert found == expected and len(found) >= 3 and any(notes for *_, notes in found)
    assert "not valid YAML" in editor.show("outputs: {a: 1").problems()[0]["message"]
    assert editor.show("outputs: {a: 1}").problems() == []


@pytest.mark.parametrize("text, is_graph", [
    ("name: tests\ninputs: {a: 1}\njobs: {run: scree check}\n¦", False),
    ("- hosts: all\n  tasks: []\n¦", False),
    ("outputs: {a: 1}\n¦", True), ("scre: 1\nnodes: {}\noutputs: {a: 1}\n¦", True), ("¦", True)])
def test_yaml_of_another_kind_is_left_alone(editor, text, is_graph):
    editor.show(text, whole=True)
    assert bool(editor.problems()) == bool(editor.completions()) == is_graph


def test_closing_a_document_clears_them(editor):
    assert editor.show("outputs: {a: $b}").problems() != []
    editor.tell("textDocument/didClose", textDocument={"uri": editor.uri()})
    assert editor.problems() == []


def test_no_shipped_graph_has_one(editor):
    for path in SHIPPED:
        assert editor.show(path.read_text(), path, whole=True).problems() == [], path
        editor.tell("textDocument/didClose", textDocument={"uri": editor.uri()})


@pytest.mark.parametrize("inner, message",
                         [("outputs: {a: $lost}", "in inner.yaml:2: nothing is named 'lost'"),
                          ("outputs: {a: [}", "in inner.yaml:2: this is not valid YAML")])
def test_a_fault_deep_in_a_group_shows_at_its_use(editor, inner, message):
    editor.save("parts/inner.yaml", inner)
    editor.save("parts/outer.yaml", "outputs: {a: {type: ./inner.yaml}}")
    editor.show("nodes:\n  x: 1\n  used: {type: parts/outer.yaml}\noutputs: {a: $used}")
    [problem] = editor.problems()
    assert problem["range"]["start"]["line"] == 3 and problem["message"].startswith(message)
    assert editor.name_of(problem["relatedInformation"][0]["location"]["uri"]) == "parts/inner.yaml"


def test_an_open_group_counts_as_it_is_typed_and_a_closed_one_as_it_is_saved(editor):
    editor.save("real/group.yaml", "inputs: {size: {type: float}}\noutputs: {a: $size}")
    (editor.folder / "linked").symlink_to("real")
    assert editor.show("outputs: {a: {type: linked/group.yaml, size: 1}}").problems() == []
    editor.show("inputs: {width: {type: float}}\noutputs: {a: $width}", "real/group.yaml")
    assert [word for word, _ in marked(editor, "graph.yaml")] == ["size"]
    editor.tell("textDocument/didClose", textDocument={"uri": editor.uri()})
    assert editor.problems("graph.yaml") == []
    (editor.folder / "real/group.yaml").unlink()
    editor.tell("workspace/didChangeWatchedFiles", changes=[])
    assert "cannot read" in editor.problems("graph.yaml")[0]["message"]


def test_a_fault_that_only_a_use_brings_out_shows_in_the_open_group_too(editor):
    editor.show("inputs: {n: {type: float, field: true, default: 1}}\n"
                "outputs: {a: {type: box_mesh, size: $n}}", "group.yaml")
    assert editor.problems() == []
    editor.show("outputs: {a: {type: ./group.yaml, n: position.x}}")
    assert [word for word, _ in marked(editor, "group.yaml")] == ["$n"]


def test_a_group_may_step_the_world_that_its_user_gives(editor):
    editor.save("other.yaml", "outputs: {a: {type: ./first_step.yaml}}")
    stepping = "inputs: {geometry: {type: geometry}}\noutputs: {a: {type: time_step, geometry: $geometry}}"
    assert "no physics world" in editor.show(stepping, "parts/step.yaml").problems()[0]["message"]
    editor.save("user.yaml", "outputs: {a: {type: parts/step.yaml, geometry: {type: physics_world}}}")
    editor.tell("textDocument/didSave", textDocument={"uri": editor.uri()})
    assert editor.problems() == []


@pytest.mark.parametrize("before, wrong, right, after", [
    ("nodes: {a: {type: ", "pionts", "points", ", count: 1}}"),
    ("nodes: {a: {type: points, ", "cuont", "count", ": 1}}"),
    ("nodes: {a: {type: points, '", "cuont", "count", "': 1}}"),
    ("nodes: {height: 1, b: \"2 * $", "hieght", "height", "\"}"),
    ("nodes:\n  height: 1\n  b: >\n    2 *\n    $", "hieght", "height", "\n"),
    ("nodes: {s: {type: statistic, geometry: empty}, b: $s.", "cuont", "count", "}"),
    ("nodes: {a: ", "lenght", "length", "(position)}"),
    ("nodes: {a: 1 + ", "positon", "position", ".x}"),
    ("nodes: {a: {type: delete, geometry: empty, selection: true, domain: \"", "pont", "point", "\"}}"),
    ("nodes: {a: {type: set_attributes, geometry: empty, values: {", "velocty", "velocity", ": 1}}}"),
    ("nodes: {a: {type: repeat, iterations: 1, state: {total: 0}, next: {", "totl", "total", ": 1}}}"),
    ("inputs: {a: {type: ", "flaot", "float", "}}"),
    ("", "framse", "frames", ": {end: 3}"),
    ("nodes: {height: 1, b: 2 * ", "height", "$height", "}"),
    ("nodes: {a: ", "vec(1, 2, 3)", '"vec(1, 2, 3)"', "}"),
])
def test_a_quick_fix_mends_the_text(editor, before, wrong, right, after):
    [fix] = editor.show(f"outputs: {{z: 1}}\n{before}{wrong}{after}").fixes()
    assert fix["diagnostics"] == editor.problems()
    mended = edited(editor.text(), fix["edit"]["changes"][editor.uri()])
    assert mended.endswith(before + right + after)
    assert editor.show(mended, whole=True).problems() == []


def test_there_is_no_fix_where_the_wrong_word_is_written_elsewhere(editor):
    editor.show("nodes: {d: \"'pont'\"}\n"
                "outputs: {a: {type: delete, geometry: empty, selection: true, domain: $d}}")
    assert "did you mean 'point'" in editor.problems()[0]["message"] and editor.fixes() == []
