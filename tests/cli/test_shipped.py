"""The examples, the tools and the manual do what they say."""
import hashlib
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
GRAPHS = sorted([*ROOT.glob("graphs/examples/*.yaml"), *ROOT.glob("graphs/tools/*.yaml")])
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])
# Enough for things to meet, and fewer for the largest.
FRAMES = {"dam_break": 3, "jellies": 16, "tablecloth": 6, "hourglass": 8, "honey": 8, "wave": 14,
          "water_wheel": 16}
# The reader's own files that the manual's commands name, and what they are made from here.
STAND_INS = {"rocks.glb": "props.obj", "level.glb": "yard.obj", "valley.obj": "valley.obj",
             "bolts.obj": "parts.obj", "bin.obj": "valley.obj", "scan.ply": "noisy_scan.ply"}
COPY = "inputs: {file: {type: geometry}}\noutputs: {geometry: $file}"


@pytest.mark.parametrize("graph", GRAPHS, ids=lambda path: path.stem)
def test_the_same_bits_on_1_2_and_8_threads(scree, graph):
    frame = FRAMES.get(graph.stem, 40)
    results = [scree("run", graph, "--json", "--frame", frame, "--threads", threads) for threads in (1, 2, 8)]
    assert len({hashlib.sha256(result.stdout.encode()).digest() for result in results}) == 1
    assert '"position"' in results[0].stdout and results[0].stderr == ""


def kind_of_machine(scree):
    """Embree and the math library choose instructions by the processor, which shows in the last bits."""
    processor = Path("/proc/cpuinfo").read_text()
    words = re.findall(r"^(?:vendor_id|cpu family|model)\s*: (\w+)", processor, re.MULTILINE)[:3]
    words += sorted({"avx2", "avx512f"} & {*processor.split()})
    return " ".join([*words, *re.findall(r"engine (\w+ [\d.]+)", scree("--version").stdout)])


@pytest.mark.parametrize("engine", ["jolt", "bullet"])
@pytest.mark.parametrize("graph", GRAPHS, ids=lambda path: path.stem)
def test_the_results_are_those_that_were_pinned(scree, graph, engine):
    """A change that is meant also raises results_revision. Then take the new line from the message."""
    machines, *pins = (ROOT / "tests/cli/pinned_results.txt").read_text().splitlines()
    if kind_of_machine(scree) not in machines.split("; "):
        pytest.skip(f"the results were pinned on {machines}")
    printed = scree("run", graph, "--json", "--frame", FRAMES.get(graph.stem, 40), "--engine", engine).stdout
    assert f"{graph.stem} {engine} {hashlib.sha256(printed.encode()).hexdigest()[:24]}" in pins


def test_the_node_reference_is_current(scree):
    is_current = scree("nodes", "--markdown").stdout == (ROOT / "docs/nodes.md").read_text()
    assert is_current, "run: scree nodes --markdown > docs/nodes.md"


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        other = page.parent / target if target else page
        assert other.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", other.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def quick(words):
    """The same command, for two frames and a small picture."""
    if words[0] != "run":
        return words
    kept = [word for before, word in zip([""] + words, words)
            if {before, word}.isdisjoint({"--frames", "--frame", "--size"})]
    return kept + ["--frames", "1..2", "--size", "48x32"]


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_graphs_and_commands_in_the_manual_run(scree, page):
    (scree.folder / "graphs").symlink_to(ROOT / "graphs")
    for users_file, shipped in STAND_INS.items():
        scree("run", scree.write("copy.yaml", COPY), "--set", f"file=graphs/data/{shipped}", "-o", users_file)
    name = "graph.yaml"
    blocks = re.findall(r"(.*?)^```(\w*)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    for before, language, block in blocks:
        if language == "yaml" and re.search(r"^scree: 1", block, re.MULTILINE):
            name = [name, *re.findall(r"`([\w.]+\.yaml)`[:,.]?\s*\Z", before)][-1]
            (scree.folder / name).write_text(block)
            is_group = re.search(r"^  \w+: \{type: geometry\b(?!.*default)", block, re.MULTILINE)
            scree("nodes" if is_group else "run", name)
        for line in block.replace("\\\n", " ").splitlines() if language == "sh" else []:
            words = shlex.split(line.split(" > ")[0], comments=True)
            # tests/api builds the plugin and runs it, and tests/view follows the tutorial in the viewer.
            if "--plugin" in words or words[1:2] == ["view"]:
                continue
            if words[:1] in (["scree"], ["build/bin/scree"]):
                scree(*quick(words[1:]))
            elif words[:1] == ["tools/run"]:
                scree(*quick(["run"] + words[1:]))


def test_the_tutorial_shows_the_real_message(scree):
    page = (ROOT / "docs/tutorial.md").read_text()
    graph = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)[-1]
    (scree.folder / "tower.yaml").write_text(graph.replace("force: $blast", "froce: $blast"))
    assert scree("check", "tower.yaml", status=2).stderr in page
