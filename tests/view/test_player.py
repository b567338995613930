"""scene.html, opened from the disk."""
import subprocess

import pytest
from browser import until
from conftest import ROOT, SCREE
from pictures import CANVAS, GREEN, RED, expect_patch, front_face, patch, pointer_at, press
from selenium.webdriver import Keys

# A red card, whose face is 10 m from the camera, moves 1 m a frame.
CARD = """
scree: 1
frames: {start: 3, end: 7}
inputs: {label: {type: string, default: card}}
outputs:
  scene:
    type: rigid_bodies
    shape: {type: box_shape, size: [2, 0.002, 2]}
    position: vec(frame - 3, -1, 2)
    color: [1, 0, 0]
    name: $label
"""
CAMERA = ["--camera", "0,-11,0", "--look-at", "0,0,0", "--fov", "90"]


@pytest.fixture
def write(tmp_path):
    def run(graph, *words, name="scene.html", status=0):
        (tmp_path / "graph.yaml").write_text(graph)
        done = subprocess.run([SCREE, "run", "graph.yaml", "-o", name, *words], cwd=tmp_path)
        assert done.returncode == status
        return tmp_path / name
    return run


def test_it_plays_steps_and_orbits_with_nothing_but_the_file(browser, write):
    browser.open(write(CARD, *CAMERA).as_uri())
    number = browser.find(".timeline-frame")
    until(lambda: number.get_attribute("value") != "3")
    press(browser, Keys.END)
    expect_patch(browser, RED, front_face(browser, 4, 2))
    press(browser, Keys.LEFT)
    card = front_face(browser, 3, 2)
    expect_patch(browser, RED, card)
    assert number.get_attribute("value") == "6"
    assert browser.driver.execute_script("return performance.getEntriesByType('resource')") == []

    # A drag across the view's height is a whole turn, so after half of it the card is seen from behind.
    half = browser.find(CANVAS).size["height"] // 2
    pointer_at(browser, card).click_and_hold().move_by_offset(-half, 0).release().perform()
    until(lambda: (patch(browser, RED) or card)[2] < browser.find(CANVAS).size["width"] / 2)


def test_it_shows_textures_and_particles(browser, write):
    graph = f"""
        scree: 1
        nodes:
          sign: {{type: read_geometry, path: {ROOT}/tests/interop/data/sign.obj}}
          ball: {{type: points, positions: [[3, 0, 0]]}}
          green: {{type: set_attributes, geometry: $ball, values: {{color: [0, 1, 0], radius: 0.3}}}}
        outputs:
          scene:
            type: join_geometry
            geometry: [$sign, $green]
    """
    browser.open(write(graph, "--frame", "1").as_uri())
    assert until(lambda: patch(browser, RED)) and until(lambda: patch(browser, GREEN))


def test_names_stay_text(browser, write):
    label = "</script><!--<img src=x onerror=alert(1)>"
    name = "<b>&amp; é.html"
    path = write(CARD, "--frame", "3", "--set", f"label={label}", "--color-by", "name", name=name)
    browser.open(path.as_uri())
    assert browser.find(".viewport-legend .categories", "img").text == label
    assert browser.driver.title == "<b>&amp; é"
    assert browser.all("img, b") == []


def test_a_copy_that_was_cut_short_says_so(browser, write):
    path = write(CARD)
    path.write_bytes(path.read_bytes()[:-400])
    browser.open(path.as_uri())
    browser.find(".banner", "cut short")


def test_a_run_that_fails_leaves_the_file_as_it_was(write, tmp_path):
    before = write(CARD, "--threads", "1").read_bytes()
    assert write(CARD, "--threads", "4").read_bytes() == before
    assert write(CARD, "--color-by", "absent", status=1).read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["graph.yaml", "scene.html"]
