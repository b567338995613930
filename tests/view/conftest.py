import os
import subprocess
from pathlib import Path

import pytest
from browser import Browser

ROOT = Path(__file__).resolve().parents[2]
SCREE = os.environ.get("SCREE", str(ROOT / "build/bin/scree"))


@pytest.fixture(scope="session")
def chromium():
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def browser(chromium):
    yield chromium
    faults = chromium.faults()
    chromium.reset()
    assert faults == []


@pytest.fixture
def view(tmp_path):
    """Starts `scree view` with these words in the test's folder, and gives the process with its `link`."""
    servers = []

    def start(*words):
        port = [] if "--port" in words else ["--port", "0"]
        server = subprocess.Popen([SCREE, "view", *map(str, words), "--no-open", *port], cwd=tmp_path,
                                  stdout=subprocess.PIPE, text=True)
        servers.append(server)
        server.link = server.stdout.readline().strip()
        return server

    yield start
    for server in servers:
        server.kill()
        server.communicate()
