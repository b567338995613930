import os
import subprocess
from pathlib import Path

import bpy


def test_the_panel_escape_and_undo_work_in_a_window(tmp_path):
    """SCREE_SCREENSHOTS names a folder to keep the pictures in."""
    folder = Path(os.environ.get("SCREE_SCREENSHOTS", tmp_path))
    (folder / "passed").unlink(missing_ok=True)
    done = subprocess.run(
        ["xvfb-run", "-a", "-s", "-screen 0 1000x800x24", "timeout", "150", bpy.app.binary_path, "-noaudio",
         "--enable-event-simulate", "--window-geometry", "0", "0", "1000", "800",
         "--python", Path(__file__).with_name("in_window.py"), "--", folder],
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
        env={**os.environ, "TMPDIR": str(tmp_path)})
    # Blender only prints an error in a panel's drawing.
    assert (folder / "passed").exists() and "Traceback" not in done.stdout, done.stdout
