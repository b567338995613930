"""The page's controls, node graph, spreadsheet and export, and what it says when things go wrong."""
import shlex
import signal
import subprocess
from urllib.parse import urlsplit

from browser import until
from PIL import Image
from selenium.webdriver import ActionChains, Keys

GRAPH = """scree: 1
description: <img src=x onerror="document.title = 'run'">
frames: {end: 12}
inputs:
  count: {type: int, default: 3, min: 1}  # How many
  label: {type: string, default: none}
nodes:
  row: {type: points, count: $count, position: "vec(index, 0, 0)"}
  sim:
    type: simulation
    state: {g: $row}
    nodes:
      lifted: {type: ./lift.yaml, geometry: $g}
    next: {g: $lifted}
outputs:
  scene: {type: set_attributes, geometry: $sim.g, values: {radius: 0.4, s@label: $label}}
"""

LIFT = """scree: 1
inputs: {geometry: {type: geometry}}
nodes:
  halfway: {type: transform_geometry, geometry: $geometry, translation: [0, 0, 0.25]}
outputs:
  geometry: {type: transform_geometry, geometry: $halfway, translation: [0, 0, 0.25]}
"""


def start(browser, view, folder, *words):
    (folder / "g.yaml").write_text(GRAPH)
    (folder / "lift.yaml").write_text(LIFT)
    server = view("g.yaml", *words)
    browser.open(server.link)
    shows(browser, 3)
    return server


def shows(browser, points):
    browser.find("select[aria-label=Table]", f"points: {points:,}")


def first_row(browser):
    script = """
        const texts = (part) => [...document.querySelector(`.sheet-window ${part} tr`)?.cells ?? []];
        return texts("thead").map((title, i) => [title.textContent, texts("tbody")[i]?.textContent])"""
    return dict(browser.driver.execute_script(script))


def enter(browser, selector, text):
    browser.find(selector).send_keys(Keys.CONTROL + "a" + Keys.NULL, text, Keys.ENTER)


def set_count(browser, text):
    enter(browser, "[data-name=count] .number", text)


def test_controls_tune_copy_save_and_reset(browser, view, tmp_path):
    start(browser, view, tmp_path)
    set_count(browser, "0")
    browser.find("[data-name=count] .fault", "at least 1")
    set_count(browser, "5")
    shows(browser, 5)
    label = "<b>it's; $(touch x)</b>"
    enter(browser, "[data-name=label] input", label)
    until(lambda: first_row(browser).get("label") == label)
    assert browser.all("main img, main b") == [] and "<img" in browser.find(".description").text

    browser.find("button", "Copy as command").click()
    command = browser.find(".controls-note code").text
    assert shlex.split(command)[1:] == ["run", "g.yaml", "--set", "count=5", "--set", f"label={label}",
                                        "--frame", "1"]
    assert "5 points" in subprocess.check_output(command, shell=True, cwd=tmp_path, text=True)

    browser.find("[data-name=label] button").click()
    until(lambda: first_row(browser).get("label") == "none")
    browser.find("button", "Save as defaults").click()
    browser.find(".controls-note", "Saved")
    assert (tmp_path / "g.yaml").read_text() == GRAPH.replace("default: 3", "default: 5")
    browser.find(".cm-content", "default: 5")


def test_nodes_show_their_values_and_point_to_the_text(browser, view, tmp_path):
    start(browser, view, tmp_path, "--frame", 5)
    until(lambda: first_row(browser).get("position.z") == "2")
    assert browser.all("[data-key='sim.lifted.halfway']") == []
    browser.find("[data-key='sim.lifted'] .opener").click()
    browser.find("[data-key='sim.lifted.halfway']").click()
    until(lambda: first_row(browser).get("position.z") == "1.75")
    browser.find(".text-tabs [aria-selected=true]", "lift.yaml")

    browser.driver.refresh()
    until(lambda: first_row(browser).get("position.z") == "1.75")
    browser.find("button", "Back to the output").click()
    until(lambda: first_row(browser).get("position.z") == "2")
    line = browser.find(".cm-line", "row: {type: points")
    ActionChains(browser.driver).move_to_element_with_offset(line, 25 - line.size["width"] // 2,
                                                             5 - line.size["height"] // 2).click().perform()
    browser.find(".box.is-pointed[data-key=row]")


def test_the_spreadsheet_reaches_the_last_of_a_million_rows(browser, view, tmp_path):
    (tmp_path / "g.yaml").write_text("""scree: 1
nodes:
  cloud: {type: points, count: 1000000, position: "vec(index, 0, 0)"}
  pairs: {type: particle_collision, geometry: $cloud, radius: 1.5, sort: false, include_self: false}
outputs: {near: $pairs.neighbors}""")
    browser.open(view("g.yaml").link)
    browser.find("select[aria-label=Table]", "1,000,000")
    browser.driver.execute_script("document.querySelector('.sheet-scroller').scrollTop = 1e9")
    browser.find(".sheet-window tr:last-child td", "999999")
    enter(browser, "[aria-label='Go to index']", "654321")
    browser.find(".sheet-window td", "654320 654322")
    assert len(browser.all(".sheet-window tr")) < 50


def test_a_picture_is_exported_with_the_viewports_camera(browser, view, tmp_path):
    start(browser, view, tmp_path, "--camera", "1,-9,0", "--look-at", "1,0,0", "--size", "96x64")
    browser.find("header button", "Export").click()
    enter(browser, ".export [aria-label=File]", "row.png")
    browser.find(".export-outcome", "Wrote row.png")
    picture = Image.open(tmp_path / "row.png").convert("RGB")
    # The middle one of the three balls is at the center, and they stand level.
    ball, sky = picture.getpixel((48, 32)), picture.getpixel((48, 2))
    assert picture.size == (96, 64) and ball != sky
    for x in (37, 59):
        assert max(abs(a - b) for a, b in zip(picture.getpixel((x, 32)), ball)) < 25
    browser.find(".export button", "Export").click()
    browser.find(".export-outcome", "row.png is there already")


def test_faults_of_a_run_are_told_and_mended(browser, view, tmp_path):
    start(browser, view, tmp_path, "--max-memory", "50M")
    set_count(browser, "100000000")
    assert "last good result" in browser.find(".problems", "past the limit of 50.0 MiB").text
    shows(browser, 3)
    set_count(browser, "4")
    shows(browser, 4)

    endless = "{type: repeat, iterations: 2000000000, state: {n: 0}, " \
              "next: {n: {type: repeat, iterations: 9999, state: {m: $n}, next: {m: $m + 1}}}}"
    (tmp_path / "g.yaml").write_text(GRAPH.replace("count: $count", "count: $count + $loop")
                                     .replace("nodes:\n  row", f"nodes:\n  loop: {endless}\n  row"))
    browser.find(".banner", "Frame 1 has been running for")
    browser.find(".banner button", "Stop").click()
    browser.find(".problems", "frame 1 was stopped")
    (tmp_path / "g.yaml").write_text(GRAPH.replace("$count,", "$cuont,"))
    browser.find(".problems", "did you mean 'count'?")
    (tmp_path / "g.yaml").unlink()
    browser.find(".problems", "cannot read 'g.yaml'")
    (tmp_path / "g.yaml").write_text(GRAPH.replace("$count,", "$count * 2,"))
    shows(browser, 8)
    until(lambda: browser.all(".problem") == [])


def test_two_tabs_agree_and_outlast_their_server(browser, view, tmp_path):
    server = start(browser, view, tmp_path)
    first = browser.driver.current_window_handle
    browser.driver.switch_to.new_window()
    second = browser.driver.current_window_handle
    browser.open(server.link)
    set_count(browser, "7")
    browser.driver.switch_to.window(first)
    shows(browser, 7)
    assert browser.find("[data-name=count] .number").get_attribute("value") == "7"

    server.send_signal(signal.SIGINT)
    browser.find(".banner", "The server has stopped")
    again = view("g.yaml", "--port", urlsplit(server.link).port)
    browser.driver.switch_to.window(second)
    browser.open(again.link)
    shows(browser, 3)
    browser.driver.switch_to.window(first)
    browser.find(".banner button", "Set them again").click()
    shows(browser, 7)


def test_without_a_graph_it_offers_the_examples(browser, view, tmp_path):
    browser.open(view().link)
    browser.find(".card", "drop props")
    browser.find(".card", "new graph").click()
    browser.find("select[aria-label=Table]", "bodies: 37")
    assert (tmp_path / "untitled/untitled.yaml").exists()
