"""What the viewport of `scree view` draws, and the tutorial's way through it."""
import re

import numpy
from browser import until
from conftest import ROOT
from pictures import BLUE, CANVAS, RED, expect_patch, front_face, patch, pointer_at, press
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

CARDS = """scree: 1
frames: {end: 5}
inputs: {height: {type: float, default: 2}}
nodes:
  cards:
    type: rigid_bodies
    points: {type: points, count: 2}
    shape: {type: box_shape, size: [2, 0.002, 2]}
    position: vec(index * 6 - 4 + frame, -1, $height)
    color: rgb(1 - index, 0, index)
    mass: 10 + index
outputs: {scene: $cards}
"""
CAMERA = ["--camera", "0,-11,0", "--look-at", "0,0,0", "--fov", "90"]


def start(browser, view, folder, graph, *words):
    (folder / "g.yaml").write_text(graph)
    browser.open(view("g.yaml", *words).link)
    browser.find("body[data-frame]:not([data-frame=''])")


def go_to(browser, frame):
    browser.find(".timeline-frame").send_keys(Keys.CONTROL + "a" + Keys.NULL, str(frame), Keys.ENTER)
    browser.find(f"body[data-frame='{frame}']")


def legend(browser):
    return [float(end.get_attribute("value") or "nan") for end in browser.all(".viewport-legend .ends input")]


def picked(browser):
    return dict(row.text.split(" ", 1) for row in browser.all(".picked tr") if " " in row.text)


def test_a_clicked_body_shows_its_attributes_from_frame_to_frame(browser, view, tmp_path):
    start(browser, view, tmp_path, CARDS, *CAMERA)
    expect_patch(browser, RED, front_face(browser, -3, 2))
    expect_patch(browser, BLUE, front_face(browser, 3, 2))
    pointer_at(browser, front_face(browser, 3, 2)).click().perform()
    until(lambda: picked(browser).get("mass") == "11")
    press(browser, Keys.RIGHT)
    until(lambda: picked(browser).get("position") == "4, -1, 2")
    expect_patch(browser, RED, front_face(browser, -2, 2))

    browser.find("[data-name=height] .number").send_keys(Keys.CONTROL + "a" + Keys.NULL, "4", Keys.ENTER)
    expect_patch(browser, RED, front_face(browser, -2, 4))


WALL = """scree: 1
nodes:
  pieces: {type: fracture, mesh: {type: box_mesh, size: [16, 2, 16]}, count: 60}
  painted: {type: set_attributes, geometry: $pieces, values: {color: [0.7, 0.1, 0.1]}}
outputs: {scene: $painted}
"""


def test_pieces_that_have_not_parted_show_no_cracks(browser, view, tmp_path):
    start(browser, view, tmp_path, WALL, "--camera", "2,-11,1", "--look-at", "0,0,0", "--fov", "30")
    until(lambda: patch(browser, RED))
    reds = browser.pixels(CANVAS)[80:-100, 20:-100, RED].astype(int)
    assert reds.min() > 100 and max(abs(numpy.diff(reds, axis=axis)).max() for axis in (0, 1)) <= 4


MATTER = """scree: 1
frames: {end: 3, fps: 1}
nodes:
  sheet:
    type: cloth
    mesh:
      type: transform_geometry
      geometry: {type: grid_mesh, size: 2}
      rotation: [90, 0, 0]
      translation: [-3, -1, 2]
    color: [1, 0, 0]
    velocity: [1, 0, 0]
  jelly:
    type: soft_body
    mesh:
      type: transform_geometry
      geometry: {type: box_mesh, size: [2, 0.01, 2]}
      translation: [3, -1, 2]
    spacing: 1
    color: [0, 0, 1]
  sim:
    type: simulation
    state: {world: {type: physics_world, bodies: [$sheet, $jelly], gravity: 0}}
    next: {world: {type: time_step, geometry: $world}}
outputs: {scene: $sim.world}
"""


def test_cloth_and_soft_bodies_show_move_and_are_picked(browser, view, tmp_path):
    start(browser, view, tmp_path, MATTER, *CAMERA)
    expect_patch(browser, RED, front_face(browser, -3, 2))
    expect_patch(browser, BLUE, front_face(browser, 3, 2))
    go_to(browser, 2)
    expect_patch(browser, RED, front_face(browser, -2, 2))
    pointer_at(browser, front_face(browser, -2.3, 2.1)).click().perform()
    browser.find(".picked", "matter")


SAND = """scree: 1
frames: {end: 3, fps: 50}
nodes:
  sand:
    type: grains
    points: {type: grid_points, counts: [100, 20, 100], spacing: 0.02, origin: [-3.99, -1, 1.01]}
    radius: 0.0099
    color: [1, 0, 0]
    velocity: [25, 0, 0]
  sim:
    type: simulation
    state: {world: {type: physics_world, bodies: $sand, gravity: 0}}
    next: {world: {type: time_step, geometry: $world}}
outputs: {scene: $sim.world}
"""


def test_200000_grains_show_and_move(browser, view, tmp_path):
    start(browser, view, tmp_path, SAND, *CAMERA)
    expect_patch(browser, RED, front_face(browser, -3, 2), tolerance=4)
    go_to(browser, 3)
    expect_patch(browser, RED, front_face(browser, -2, 2), tolerance=4)


def test_a_body_is_framed(browser, view, tmp_path):
    start(browser, view, tmp_path, CARDS, *CAMERA)
    expect_patch(browser, RED, front_face(browser, -3, 2))
    pointer_at(browser, front_face(browser, -3, 2)).click().perform()
    browser.find(".picked", "point 0")
    press(browser, "f")
    size = browser.find(CANVAS).size

    def is_in_the_middle():
        left, top, right, bottom = patch(browser, RED) or (0, 0, 0, 0)
        return abs(left + right - size["width"]) < 6 and abs(top + bottom - size["height"]) < 6
    until(is_in_the_middle)


def test_a_slice_of_a_field_moves(browser, view, tmp_path):
    graph = CARDS.replace("outputs:", "  level: position.z * 10\noutputs:")
    start(browser, view, tmp_path, graph)
    browser.find("[data-key=level]").click()
    browser.find(".field output", "z = 2")
    browser.find(".field .offset").send_keys(Keys.END)
    height = until(lambda: (z := float(browser.find(".field output").text[4:])) > 3 and z)
    # The legend ends on a round number, and the slice has the ramp's color for its highest values.
    until(lambda: 0 <= legend(browser)[1] - 10 * height <= 5, describe=lambda: legend(browser))
    until(lambda: numpy.mean(browser.pixels(CANVAS) @ [0, 1, -1] > 80) > 0.05)


def test_the_tutorial(browser, view, tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text()
    points, bodies, blast = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    start(browser, view, tmp_path, points)
    browser.find("select[aria-label=Table]", "72")

    (tmp_path / "g.yaml").write_text(bodies)
    browser.find(".color-by", "mass")
    Select(browser.find(".color-by")).select_by_visible_text("mass")
    # The masses are from 1.25 to 4.75, and the ends are round numbers.
    until(lambda: legend(browser) == [1, 5], describe=lambda: legend(browser))

    (tmp_path / "g.yaml").write_text(blast)
    browser.find("[data-name=strength] input[type=range]")
    go_to(browser, 14)
    browser.find(".nodes-tools button", "Fit").click()
    browser.find("[data-key=blast]").click()
    browser.find(".viewport-legend", "length")
    until(lambda: legend(browser)[1] == 150, describe=lambda: legend(browser))
    until(lambda: [mark.get_attribute("style") for mark in browser.all(".timeline-computed i")]
          == ["left: 0%; width: 100%;"])


def test_a_slider_over_several_decades_gives_each_the_same_room(browser, view, tmp_path):
    start(browser, view, tmp_path, """
scree: 1
inputs: {strength: {type: float, default: 1000000, min: 10000, max: 100000000}}
outputs: {box: {type: box_mesh, size: $strength / 1000000}}
""")
    browser.find("[data-name=strength] input[type=range]").send_keys(Keys.ARROW_LEFT * 50)
    until(lambda: float(browser.find("[data-name=strength] .number").get_attribute("value")) == 1e5)
