"""Finding things in the viewport's picture, and pointing at them."""
import numpy
from browser import until
from selenium.webdriver import ActionChains

CANVAS = ".viewport canvas"
RED, GREEN, BLUE = range(3)


def patch(browser, channel):
    """The left, top, right and bottom of the pixels in which that channel clearly leads, or None."""
    # The compass and the toolbar have colors too.
    browser.driver.execute_script(HIDE, "hidden")
    pixels = browser.pixels(CANVAS)
    browser.driver.execute_script(HIDE, "")
    rows, columns = numpy.nonzero(pixels[..., channel] > 60 + numpy.delete(pixels, channel, 2).max(axis=2))
    return (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) if len(rows) > 30 else None


HIDE = "for (const each of document.querySelectorAll('.viewport > :not(canvas)')) " \
       "each.style.visibility = arguments[0]"


def expect_patch(browser, channel, expected, tolerance=2):
    def is_there():
        found = patch(browser, channel)
        return found and numpy.abs(numpy.subtract(found, expected)).max() <= tolerance
    until(is_there, describe=lambda: f"{patch(browser, channel)} is not {expected}")


def front_face(browser, x, z):
    """Where a 2 m square at y = -1 shows, to a camera at 0,-11,0 that looks along Y with a view of 90°."""
    size = browser.find(CANVAS).size
    scale = size["height"] / 20
    column, row = size["width"] / 2 + x * scale, size["height"] / 2 - z * scale
    return column - scale, row - scale, column + scale, row + scale


def pointer_at(browser, box):
    """Actions that start in the middle of a patch."""
    canvas = browser.find(CANVAS)
    return ActionChains(browser.driver, duration=0).move_to_element_with_offset(
        canvas, int(box[0] + box[2] - canvas.size["width"]) // 2,
        int(box[1] + box[3] - canvas.size["height"]) // 2)


def press(browser, keys):
    ActionChains(browser.driver).send_keys(keys).perform()
