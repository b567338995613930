"""The text pane: its help, and that no edit is lost."""
import signal
from urllib.parse import urlsplit

from browser import until
from pictures import press
from selenium.webdriver import ActionChains, Keys

GRAPH = """scree: 1
nodes:
  row: {type: points, count: 3}  # Three
  spare: 7
outputs:
  scene: $row
"""


def start(browser, view, folder):
    (folder / "g.yaml").write_text(GRAPH)
    server = view("g.yaml")
    browser.open(server.link)
    browser.find(".cm-content", "count: 3").click()
    return server


def chord(browser, modifier, key):
    ActionChains(browser.driver).key_down(modifier).send_keys(key).key_up(modifier).perform()


def go_after(browser, text, graph=GRAPH):
    """Puts the cursor behind that text."""
    browser.find(".cm-content").click()
    chord(browser, Keys.CONTROL, Keys.HOME)
    press(browser, Keys.RIGHT * (graph.index(text) + len(text)))


def becomes(file, text):
    until(lambda: file.exists() and file.read_text() == text, describe=file.read_text)


def shows(browser, points):
    browser.find("select[aria-label=Table]", f"points: {points}")


def test_typing_is_saved_and_shown_and_a_slip_is_marked_and_fixed(browser, view, tmp_path):
    start(browser, view, tmp_path)
    go_after(browser, "count: 3")
    press(browser, "1")
    shows(browser, 31)
    typed = GRAPH.replace("count: 3", "count: 31")
    assert (tmp_path / "g.yaml").read_text() == typed

    go_after(browser, "$row", typed)
    press(browser, "s" + Keys.ESCAPE)
    assert browser.find(".cm-lintRange-error").text in "$rows"
    browser.find(".problems", "last good result")
    shows(browser, 31)
    browser.find(".text-problem button", "Fix").click()
    becomes(tmp_path / "g.yaml", typed)
    until(lambda: browser.all(".problem, .cm-lintRange-error") == [])


def test_it_completes_explains_and_renames(browser, view, tmp_path):
    start(browser, view, tmp_path)
    go_after(browser, "count: 3")
    press(browser, ", posi")
    browser.find(".cm-tooltip-autocomplete li", "positions")
    press(browser, Keys.ESCAPE + Keys.BACKSPACE * 6)

    word = browser.find(".cm-line span", "points")
    ActionChains(browser.driver).move_to_element(word).move_by_offset(1, 0).perform()
    browser.find(".cm-tooltip-hover", "count")

    go_after(browser, "$ro")
    press(browser, Keys.F2)
    browser.find(".cm-dialog input[name=name]").send_keys(Keys.CONTROL + "a" + Keys.NULL, "line", Keys.ENTER)
    becomes(tmp_path / "g.yaml", GRAPH.replace("row", "line"))


def edit_both_sides(browser, view, folder, on_the_disk):
    """Types `count: 35` while the server is away, and starts it again on a file that has changed."""
    server = start(browser, view, folder)
    server.send_signal(signal.SIGINT)
    browser.find(".banner", "The server has stopped")
    go_after(browser, "count: 3")
    press(browser, "5")
    browser.find(".text-pane .banner", "Not saved")
    (folder / "g.yaml").write_text(on_the_disk)
    server.wait()
    # The page that held the edit is gone too.
    browser.driver.get("about:blank")
    browser.open(view("g.yaml", "--port", urlsplit(server.link).port).link)


def test_an_edit_outlasts_the_page_and_is_merged_with_anothers(browser, view, tmp_path):
    theirs = GRAPH.replace("Three", "Some").replace("7", "8")
    edit_both_sides(browser, view, tmp_path, theirs)
    becomes(tmp_path / "g.yaml", theirs.replace("count: 3", "count: 35"))
    shows(browser, 35)


def test_edits_that_clash_wait_for_a_choice(browser, view, tmp_path):
    theirs = GRAPH.replace("count: 3", "count: 4")
    edit_both_sides(browser, view, tmp_path, theirs)
    browser.find(".conflict-mine", "count: 35")
    browser.find(".conflict-disk", "count: 4")
    shows(browser, 4)
    chord(browser, Keys.CONTROL, "s")
    assert (tmp_path / "g.yaml").read_text() == theirs
    browser.find(".banner button", "Keep mine").click()
    becomes(tmp_path / "g.yaml", GRAPH.replace("count: 3", "count: 35"))


def test_a_deleted_file_is_brought_back_and_anothers_save_is_undone(browser, view, tmp_path):
    start(browser, view, tmp_path)
    file = tmp_path / "g.yaml"
    file.unlink()
    browser.find(".banner button", "Bring it back").click()
    becomes(file, GRAPH)

    file.write_text("scree: 1\n")
    until(lambda: "row" not in browser.find(".cm-content").text)
    browser.find(".cm-content").click()
    chord(browser, Keys.CONTROL, "z")
    becomes(file, GRAPH)
