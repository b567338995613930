"""The server on the graphs that ship, whole and damaged."""
import json
import random
import re
import shutil
import subprocess

import pytest
from editor import ROOT, SCREE, SHIPPED, Refused, edited, offset_of, position_of

SHARDS = ["{", "}", "[", "]", ",", ": ", "\n", "\t", "  ", "- ", "$", "${", "'", '"', "\\", "#", "&a ", "*a",
          "<<: ", "|\n", "!", ".", "@", "(", "😀", "\r", "\0", "---\n", "? ", "type: repeat"]


def damaged(text, choose):
    for _ in range(choose.randint(1, 4)):
        at = choose.randrange(len(text) + 1)
        text = choose.choice([text[:at] + choose.choice(SHARDS) + text[at:],
                              text[:at] + choose.choice(SHARDS) + text[at:],
                              text[:at] + text[at + choose.randint(1, 30):],
                              text[:at] if at % 4 == 0 else text])
    return text


def ranges_in(value):
    if isinstance(value, dict) and set(value) == {"start", "end"}:
        yield value
    elif isinstance(value, (dict, list)):
        for part in value.values() if isinstance(value, dict) else value:
            yield from ranges_in(part)


def symbols_in(outline):
    for symbol in outline:
        yield symbol
        yield from symbols_in(symbol["children"])


@pytest.fixture
def graphs(tmp_path):
    shutil.copytree(ROOT / "graphs", tmp_path, dirs_exist_ok=True)
    return [str(path.relative_to(ROOT / "graphs")) for path in SHIPPED]


def test_every_question_about_a_damaged_graph_gets_a_sound_answer(editor, graphs):
    choose = random.Random(1)
    answered = 0
    for name in graphs:
        whole = editor.text(name)
        for _ in range(8):
            text = editor.show(damaged(whole, choose), name, whole=True).text()
            own = [[each["range"] for each in editor.problems()], [each["edit"] for each in editor.fixes()],
                   editor.here("documentSymbol")]
            for _ in range(4):
                editor.cursor = position_of(text, choose.randint(0, len(text)))
                own += [editor.here("hover"), editor.here("completion")["items"][:1]]
                answered += bool(own[-1])
                for places in editor.here("definition"), editor.here("references", context={}):
                    editor.places(places)
                try:
                    editor.renamed("fresh")
                except Refused as refusal:
                    assert refusal.code == -32803
            for span in ranges_in(own):
                assert offset_of(text, span["start"]) <= offset_of(text, span["end"])
        editor.tell("textDocument/didClose", textDocument={"uri": editor.uri()})
        del editor.texts[name]
    assert answered > 200 and editor.shown == []


@pytest.mark.parametrize("text", [
    "nodes: {a: " + "[" * 100_000, "nodes:\n" + "".join(" " * depth + "a:\n" for depth in range(1, 2000)),
    "nodes:\n" + "  a: {b: [\n" * 5000, "nodes:\n" + "  a: '\"\n" * 5001, "nodes:\n  a:\n  " + "- " * 50_000,
    "nodes: {a: " + "&a " * 50_000 + "}", "nodes: {a: " + "f(" * 50_000 + "}",
    "nodes:\n  a0: &a0 [1]\n" + "".join(f"  a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(100)),
    "nodes:\n  a0: &a0 {x: 1}\n" + "".join(f"  a{i + 1}: &a{i + 1} {{<<: [*a{i}, *a{i}]}}\n"
                                           for i in range(100)),
    "nodes: {a: {type: ./graph.yaml}}",
], ids=range(10))
def test_a_monstrous_text_is_answered(editor, text):
    assert editor.show("outputs: {o: si¦n(1)}\n" + text).problems() != []
    assert "sin" in editor.completions() and "sin(" in editor.hover()


@pytest.mark.parametrize("name", ["examples/storm.yaml", "examples/crank.yaml", "examples/sparks.yaml",
                                  "examples/flock.yaml", "tools/drop_props.yaml"])
def test_a_graph_with_all_its_names_changed_gives_the_same_results(editor, graphs, name):
    def results():
        words = ["--frame", "2"] if name.startswith("examples") else []
        done = subprocess.run([SCREE, "run", name, "--json", *words], cwd=editor.folder, capture_output=True,
                              text=True)
        assert done.returncode == 0, done.stderr
        return list(json.loads(done.stdout)["outputs"].values())

    before = results()
    groups = [each for each in graphs if "groups/" in each and name.startswith("tools")]
    for file in [name, *groups]:
        editor.show(editor.text(file), file, whole=True)
        for i in range(len(list(symbols_in(editor.here("documentSymbol"))))):
            symbol = list(symbols_in(editor.here("documentSymbol")))[i]
            if symbol["name"] == "geometry":
                continue
            editor.cursor = symbol["selectionRange"]["start"]
            for uri, edits in editor.here("rename", newName=f"n{i}")["changes"].items():
                changed = editor.name_of(uri)
                (editor.folder / changed).write_text(text := edited(editor.text(changed), edits))
                if changed in editor.texts:
                    editor.show(text, changed, whole=True)
            editor.name = file
    code = re.sub("#.*", "", editor.text(name))
    assert set(re.findall(r"\$(?!n\d+\b)(\w+)", code)) <= {"geometry", "element"} and "$n" in code
    assert results() == before
