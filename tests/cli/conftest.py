import json
import os
import subprocess
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Scree:
    """The program, run in a folder of its own."""

    root = ROOT
    program = os.environ.get("SCREE", str(ROOT / "build/bin/scree"))

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(("scree: 1\n" if name.endswith(".yaml") else "") + textwrap.dedent(text))
        return name

    def __call__(self, *words, status=0, **options):
        done = subprocess.run([self.program, *map(str, words)], cwd=self.folder, capture_output=True,
                              text=True, timeout=300, **options)
        assert status is None or done.returncode == status, done.stderr
        return done

    def outputs(self, *words):
        return json.loads(self("run", *words, "--json").stdout)["outputs"]

    def start(self, *words, **options):
        return subprocess.Popen([self.program, *map(str, words)], cwd=self.folder, text=True, **options)

    def files(self):
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*") if path.is_file())


@pytest.fixture
def scree(tmp_path):
    return Scree(tmp_path)
