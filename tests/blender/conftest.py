import bpy
import pytest


@pytest.fixture(autouse=True)
def empty_scene():
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.preferences.addons["scree_blender"].preferences.folder = ""


@pytest.fixture
def graph(tmp_path):
    """Writes a graph of the user's, chooses it, and gives its controls."""
    def opened(text, name="mine.yaml"):
        (tmp_path / name).write_text("scree: 1\n" + text)
        bpy.ops.scree.open(filepath=str(tmp_path / name))
        return bpy.context.scene.scree.inputs

    return opened
