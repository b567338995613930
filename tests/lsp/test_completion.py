import subprocess

import pytest
from editor import ROOT, SCREE, edited

AROUND = """\
inputs:
  size: {type: float, default: 1}
  step: {type: graph, default: none}
nodes:
  cloud: {type: points, count: 3}
  stats: {type: statistic, geometry: $cloud, value: f@heat}
  up: vec(0, 0, 1)
  twice(x): $x * 2
  loop: {type: repeat, iterations: 2, state: {total: 0}, outputs: {last: iteration}}
  part: {type: ./part.yaml}
"""
PART = """\
inputs:
  width: {type: float, default: 1, description: How wide it is}
  style: {type: string, default: flat, choices: [flat, "tall, thin"]}
outputs: {area: $width ^ 2, mesh: {type: box_mesh}}
"""


@pytest.fixture
def typing(editor):
    editor.save("part.yaml", PART)
    editor.show(AROUND + "outputs: {a: 1}")
    return lambda text: editor.show(AROUND + text + "\noutputs: {a: 1}").completions()


@pytest.mark.parametrize("text, offered, withheld", [
    ("  a: {type: ¦}", "points repeat switch settle $step ./part.yaml", "$size count"),
    ("  a:\n    type: box¦", "box_mesh box_shape", "position"),
    ("  a: {type: points, count: 1, ¦}", "position description", "count type points"),
    ("  a: {¦, type: points}", "count", "type"),
    ("  a:\n    type: points\n    ¦", "count position", "type $size"),
    ("  a:\n    co¦\n    type: points", "count", "cos"),
    ("  a:\n    ¦", "type $size", "count"),
    ("  a:\n    type: rigid_bodies\n    shape: {type: box_shape, ¦}", "size", "motion"),
    ("  a: {type: join_geometry, geometry: [$cloud, {type: points, ¦}]}", "count", "geometry"),
    ("  a: {type: ./part.yaml, ¦}", "width style", "area"),
    ("  a: {type: settle, ¦}", "max_steps behavior", "steps"),
    ("  a: {type: settle, behavior: ¦}", "none ./part.yaml $step", "$size"),
    ("  a: {type: repeat, ¦}", "iterations until state nodes next outputs", "substeps"),
    ("  a:\n    type: for_each\n    ¦", "geometry by values nodes outputs", "state"),
    ("  a: {type: repeat, state: {x: 1, y: 2}, nodes: {z: 1}, next: {x: 1, ¦}}", "y", "x z"),
    ("  a: {type: delete, domain: ¦}", "point edge face", "position"),
    ("  a: {type: delete, domain: 'p¦'}", "point", "position"),
    ("  a: {type: read_geometry, path: ¦}", "part.yaml", "position"),
    ("  a: {type: set_attributes, values: {¦}}", "mass velocity f@heat", "applied_force sin"),
    ("  a:\n    type: set_attributes\n    values:\n      ¦", "mass", "type"),
    ("  a: {type: set_attributes, values: {motion: ¦}}", "static dynamic", "mass"),
    ("  a: motion == '¦'", "static dynamic", "mass"),
    ("  a: $¦", "$size $cloud $twice $loop", "$a $total $x position"),
    ("  a: {type: repeat, state: {x: 1}, nodes: {y: 1, z: $¦}}", "$x $y $size", "$z $a $total"),
    ("  a: {type: repeat, state: {x: $¦}, nodes: {y: 1}}", "$size", "$x $y"),
    ("  a: {type: repeat, state: {x: 1}, until: $¦}", "$x", ""),
    ("  a: {type: for_each, values: {v: 1}, outputs: {o: $¦}}", "$v $element", ""),
    ("  f(p, q): $¦", "$p $q $size", "$f $x"),
    ("  a: $stats.¦", "count max", "type"),
    ("  a: $loop.¦", "total last iterations", "x"),
    ("  a: $part.¦", "area mesh", "width"),
    ("  a: $up.¦", "x y z", "w r"),
    ("  a: 2 * position.¦", "x y z", "position"),
    ("  a: 1 + ¦", "sin if sample time position f@heat $size", "neg points"),
    ("  a: {type: points, position: \"vec(1, ¦\"}", "sin index", "count"),
    ("  a: {type: points, position: vec(1, ¦, 3)}", "sin index", "count"),
    ("  a: {type: points, position: [0, $s¦, 1]}", "$size", "count"),
    ("  a: f@¦", "f@heat", "sin"),
    ("  a: other.¦", "offset distance mass f@heat", "sin"),
    ("  a: {type: delete, geometry: ¦}", "$cloud empty", "position sin"),
    ("  a: {type: warning, message: \"there are ${$s¦}\"}", "$size", ""),
    ("¦", "frames description", "nodes outputs type"),
    ("frames: {¦}", "start end fps", "type"),
    # Broken before, at and after the cursor.
    ("  a: {type: points, ¦\n  b: 1", "count", "type"),
    ("  a: {type: points, count: $¦\n  later: 1", "$later $size", ""),
    ("  a: {type: points, count: [1,\n  b: \"'open\n  c: {type: box_mesh, ¦}\n  d: ]]", "size", "count"),
    ("  a: \"$loop.¦\n  b: \"1\"", "total", ""),
    ("  a: {type: no_such, socket: $¦}", "$size", ""),
])
def test_it_offers_what_can_stand_there(typing, text, offered, withheld):
    labels = set(typing(text))
    assert set(offered.split()) <= labels and not set(withheld.split()) & labels


@pytest.mark.parametrize("text",
                         ["  a: 1 # so ¦", "  a: {type: points, description: a ¦}", "  new¦", "  a: 1.¦",
                          "  a: {type: warning, message: costs 5 $¦ or more}"])
def test_it_offers_nothing_in_prose_or_a_new_name(typing, text):
    assert typing(text) == {}


@pytest.mark.parametrize("text, labels", [
    ("¦", "scree outputs description frames inputs nodes"),
    ("inputs:\n  a:\n    type: string\n    ¦", "default description choices field"),
    ("inputs: {a: {type: int, min: 0, ¦}}", "default description max field"),
    ("inputs: {a: {type: string, choices: [x, y], default: ¦}}", "x y"),
])
def test_the_keys_of_a_graph_and_of_an_input(editor, text, labels):
    assert list(editor.show(text, whole=True).completions()) == labels.split()


def test_an_inputs_type(editor):
    assert {"float", "geometry", "graph"} <= set(editor.show("inputs: {a: {type: ¦}}").completions())


@pytest.mark.parametrize("text, label, result", [
    ("  a: 2 * $si¦ + 1", "$size", "  a: 2 * $size + 1"),
    ("  a: 2 * si¦", "$size", "  a: 2 * $size"),
    ("  a: {type: points, co¦}", "count", "  a: {type: points, count: }"),
    ("  a: {type: points, co¦: 1}", "count", "  a: {type: points, count: 1}"),
    ("  a: 1 + f@h¦", "f@heat", "  a: 1 + f@heat"),
    ("  a: {type: ./pa¦}", "./part.yaml", "  a: {type: ./part.yaml}"),
    ("  a: {type: ./part.yaml, style: t¦}", "tall, thin", '  a: {type: ./part.yaml, style: "tall, thin"}'),
])
def test_an_item_replaces_the_word_being_typed(editor, typing, text, label, result):
    edit = typing(text)[label]["textEdit"]
    assert result + "\n" in edited(editor.text(), [edit])


def test_what_fits_the_socket_comes_first_with_its_type(typing):
    items = typing("  a: {type: delete, geometry: $¦")
    assert next(iter(items)) == "$cloud" and items["$up"]["detail"] == "vector (expression)"
    assert list(typing("  a: {type: delete, selection: ¦}"))[:2] == ["true", "false"]
    assert typing("  a: {type: ./part.yaml, ¦}")["width"]["documentation"] == "How wide it is"


def test_a_file_that_is_broken_when_it_is_opened_still_has_types(editor):
    editor.show("nodes:\n  up: vec(0, 0, 1)\n  a: {type: points, count: $¦\noutputs: {a: 1}")
    assert editor.completions()["$up"]["detail"] == "vector (expression)"


def test_every_word_and_key_that_it_offers_is_known_to_the_compiler(editor):
    words = [label for label, item in editor.show("outputs: {a: ¦}").completions().items()
             if item["kind"] != 3]
    assert len(words) > 40
    for word in set(words) - {"iteration", "other"}:
        assert editor.show(f"outputs: {{a: {word}}}").problems() == []
    for kind in editor.show("inputs: {a: {type: ¦}}").completions():
        keys = editor.show(f"inputs: {{a: {{type: {kind}, ¦}}}}").completions()
        editor.show(f"inputs: {{a: {{type: {kind}, qqq: 1}}}}\noutputs: {{b: 1}}")
        listed = editor.problems()[0]["message"].split("the choices are ")[1].replace(" and", ",").split(", ")
        assert set(listed) == {"type", *keys}


def test_a_plugins_nodes_are_known(start, tmp_path):
    subprocess.run(["cc", "-shared", "-fPIC", "-I", ROOT / "runtime/api/include",
                    *ROOT.glob("samples/plugin/*.c"),
                    "-lm", "-o", tmp_path / "plugin.so"], check=True)
    pond = next(ROOT.glob("samples/plugin/*.yaml")).read_text()
    editor = start("--plugin", tmp_path / "plugin.so")
    assert editor.show(pond, whole=True).problems() == [] != start().show(pond, whole=True).problems()
    assert "ripple" in editor.show("outputs: {a: {type: ¦}}").completions()


def test_a_plugin_that_cannot_be_loaded_is_named():
    done = subprocess.run([SCREE, "lsp", "--plugin", "missing.so"], capture_output=True, text=True, input="")
    assert done.returncode == 2 and "missing.so" in done.stderr and done.stdout == ""
