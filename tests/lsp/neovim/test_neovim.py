"""The manual's settings, in Neovim."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from editor import ROOT, SCREE

MANUAL = (ROOT / "docs/editors.md").read_text()
NVIM = os.environ.get("NVIM", "nvim")
GRAPH = """\
scree: 1
nodes:
  cloud: {description: 😀 größe, type: points, cuont: 3}
  part: {type: ./part.yaml, width: 2}
outputs:
  area: $part.area
"""
PART = "scree: 1\ninputs:\n  width: {type: float}\noutputs: {area: $width ^ 2}\n"


def test_an_author_fixes_completes_and_renames(tmp_path):
    version = subprocess.run([NVIM, "--version"], capture_output=True, text=True, check=True).stdout
    current, old = re.findall(r"```lua\n(.*?)```", MANUAL, re.DOTALL)
    is_current = tuple(map(int, re.search(r"v(\d+)\.(\d+)", version).groups())) >= (0, 11)
    (tmp_path / "init.lua").write_text(current if is_current else old)
    (tmp_path / "my graph.yaml").write_text(GRAPH, newline="\r\n")
    (tmp_path / "part.yaml").write_text(PART)
    shutil.copy(Path(__file__).with_name("session.lua"), tmp_path)
    environment = {"HOME": str(tmp_path), "LANG": "C.UTF-8",
                   "PATH": f"{Path(SCREE).parent}:{os.environ['PATH']}"}
    subprocess.run([NVIM, "--headless", "-n", "-i", "NONE", "-u", "init.lua", "-c", "luafile session.lua"],
                   cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, timeout=200, check=True)

    seen = json.loads((tmp_path / "seen.json").read_text())
    assert seen.get("problem") is None
    assert seen["fault"] == ["cuont", "unknown socket 'cuont' of points\ndid you mean 'count'?"]
    assert "count: int" in seen["hover"]
    assert seen["references"] == ["part: {type: ./part.yaml, width: 2}", "more: 1 + $part.area",
                                  "area: $part.area"]
    assert [line.split()[1] for line in seen["outline"]] == ["cloud", "part", "more", "area"]
    assert seen["definition"] == ["part.yaml", 3]
    assert (tmp_path / "part.yaml").read_text() == PART.replace("width", "side")
    assert (tmp_path / "my graph.yaml").read_text() == GRAPH.replace("cuont", "count").replace(
        "width", "side").replace("outputs:\n", "outputs:\n  more: 1 + $part.area\n")
