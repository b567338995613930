"""Runs in a Blender with a window, and works it with simulated keys: blender --python in_window.py -- FOLDER

It leaves screenshots in the folder, and the file `passed` unless a check fails.
"""

import os
import sys
import threading
import time
import traceback
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))
from scenes import bounds, box, choose, near, select, sheet, snapshot  # noqa: E402
from scree_blender import panel  # noqa: E402
from scree_blender.operators import status  # noqa: E402

FOLDER = Path(sys.argv[-1])
WINDOW = bpy.context.window_manager.windows[0]
ENDLESS = """
scree: 1
nodes: {loop: {type: repeat, iterations: %s, state: {x: 0.5}, next: {x: sin($x) + 0.1}}}
outputs: {x: $loop.x, geometry: {type: box_mesh}}
"""
ODD_INPUTS = """
scree: 1
inputs:
  place: {type: transform}
  half: {type: float, default: time / 2}
  tint: {type: color, default: [1, 0, 0]}
  map: {type: path}
  field: {type: sdf}
outputs: {x: 1}
"""
drawn = []


def view():
    return next(each for each in WINDOW.screen.areas if each.type == "VIEW_3D")


def region(kind):
    return next(each for each in view().regions if each.type == kind)


def in_view():
    return bpy.context.temp_override(window=WINDOW, area=view(), region=region("WINDOW"))


def press(key, at=(300, 400), **modifiers):
    WINDOW.event_simulate("MOUSEMOVE", "NOTHING", x=at[0], y=at[1])
    yield
    for value in "PRESS", "RELEASE":
        WINDOW.event_simulate(key, value, x=at[0], y=at[1], **modifiers)
        yield


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it waited in vain"
        yield


def redrawn():
    count = len(drawn)
    view().tag_redraw()
    yield from until(lambda: len(drawn) > count)


def screenshot(name):
    yield from redrawn()
    yield
    with in_view():
        bpy.ops.screen.screenshot_area(filepath=str(FOLDER / name))


def start():
    with in_view():
        bpy.ops.ed.undo_push()
    yield from press("F6")
    yield from until(lambda: status.job or status.outcome or status.error)


def open_the_panel():
    """Blender 3.4 has no property for a sidebar's tab, so it clicks down the tabs until the panel draws."""
    draw = panel.Panel.draw
    panel.Panel.draw = lambda self, context: (draw(self, context), drawn.append(True)) and None
    yield from press("ESC")
    with in_view():
        bpy.ops.screen.screen_full_area()
    yield
    space = view().spaces[0]
    space.show_region_ui, space.show_region_toolbar, space.show_gizmo = True, False, False
    space.overlay.show_floor = space.overlay.show_axis_x = space.overlay.show_axis_y = False
    yield from until(lambda: region("UI").width > 1)
    for down in range(160, 400, 20):
        tabs = region("UI")
        yield from press("LEFTMOUSE", (tabs.x + tabs.width - 10, tabs.y + tabs.height - down))
        yield
        if drawn:
            return
    raise AssertionError("there is no tab")


def shatter_and_undo():
    with in_view():
        bpy.data.batch_remove(list(bpy.data.objects))
        sheet("Ground", (0, 0, -2), (9, 9, 1))
        bpy.ops.mesh.primitive_torus_add(major_radius=2, minor_radius=0.8, rotation=(1.57, 0, 0.6),
                                         location=(-1.2, -1.2, 0.9))
        choose("shatter", count=40)
        before = snapshot()
    yield from start()
    yield from until(lambda: status.job is None)
    assert len(bpy.data.objects) == 2 + status.outcome.values["count"] > 30
    yield from screenshot("panel.png")
    yield from press("Z", ctrl=True)
    with in_view():
        assert snapshot() == before
    yield from press("Z", ctrl=True, shift=True)
    assert len(bpy.data.objects) > 30 and not bpy.data.objects["Torus"].visible_get()
    yield from press("Z", ctrl=True)


def escape(text, picture):
    with in_view():
        before, threads = snapshot(), threading.active_count()
    status.outcome = None
    yield from start()
    yield from until(lambda: status.text.startswith(text))
    yield from press("X")
    yield from screenshot(picture)
    assert status.job is not None and status.text.startswith(text)
    yield from press("ESC")
    yield from until(lambda: status.job is None)
    with in_view():
        assert snapshot() == before and threading.active_count() == threads and status.outcome is None


def escape_a_bake():
    bpy.context.scene.frame_current, bpy.context.scene.frame_end = 9, 20
    (FOLDER / "stuck.yaml").write_text(ENDLESS % "'if(frame < 5, 1, 2000000000)'" + "frames: {end: 9}")
    choose(str(FOLDER / "stuck.yaml"))
    yield from escape("Simulating frame 5", "baking.png")
    assert bpy.context.window_manager.scree_progress == 100 * 4 / 20


def escape_a_graph_that_never_ends():
    (FOLDER / "endless.yaml").write_text(ENDLESS % 2000000000)
    choose(str(FOLDER / "endless.yaml"))
    yield from escape("Running", "running.png")


def bake_and_undo():
    with in_view():
        select(box("Crate", (3, 3, 0)))
        choose("simulate_bodies")
        bpy.context.scene.frame_end = bpy.context.scene.frame_current = 40
        before = snapshot()
    yield from start()
    yield from until(lambda: status.job is None)
    with in_view():
        assert bounds(bpy.data.objects["Crate"])[2::3] == near([-2, -1], 0.03)
    yield from press("Z", ctrl=True)
    with in_view():
        assert snapshot() == before


def show_faults_and_menus():
    for name, text in ("odd", ODD_INPUTS), ("broken", "scree: 1\noutputs: {x: {type: box_mash}}"):
        (FOLDER / f"{name}.yaml").write_text(text)
        choose(str(FOLDER / f"{name}.yaml"))
        yield from screenshot(f"{name}.png")
    with in_view():
        bpy.ops.wm.call_menu(name="SCREE_MT_graphs")
    yield from screenshot("menu.png")
    yield from press("ESC")
    status.outcome = None
    yield from start()
    yield from until(lambda: status.job is None)
    assert "broken.yaml:2:" in status.error and "box_mesh" in status.error
    yield from press("ESC")


def load_a_file_meanwhile():
    choose(str(FOLDER / "endless.yaml"))
    status.error = ""
    yield from start()
    yield from until(lambda: status.text.startswith("Running"))
    with in_view():
        bpy.ops.wm.read_homefile(load_ui=False)
    yield
    assert status.job is None and "Scree" not in [each.name for each in threading.enumerate()]


def session():
    keymap = bpy.context.window_manager.keyconfigs.addon.keymaps.new("Object Mode")
    keymap.keymap_items.new("scree.run", "F6", "PRESS")
    for part in (open_the_panel, shatter_and_undo, escape_a_bake, escape_a_graph_that_never_ends,
                 bake_and_undo, show_faults_and_menus, load_a_file_meanwhile):
        yield from part()
    (FOLDER / "passed").touch()


def tick(steps=session()):
    try:
        next(steps)
        return 0.02
    except StopIteration:
        pass
    except BaseException:
        traceback.print_exc()
        with in_view():
            bpy.ops.screen.screenshot(filepath=str(FOLDER / "failure.png"))
    sys.stdout.flush()
    os._exit(0)


bpy.context.preferences.view.show_splash = False
# Drawing in software takes most of the time.
bpy.context.preferences.system.viewport_aa = "FXAA"
bpy.context.preferences.system.use_overlay_smooth_wire = False
bpy.app.timers.register(tick, first_interval=0.5, persistent=True)
