"""Chromium, as a user of the page drives it."""
import io
import os
import shutil
import time

import numpy
from PIL import Image
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

FLAGS = """--headless --disable-quic --no-first-run --disable-background-networking --disable-component-update
    --disable-sync --enable-unsafe-swiftshader --use-angle=swiftshader""".split()


def until(condition, seconds=60, describe=lambda: ""):
    """The first true value that the condition gives."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            if value := condition():
                return value
        except StaleElementReferenceException:
            pass
        assert time.monotonic() < deadline, f"it did not happen: {describe()}"
        time.sleep(0.1)


class Browser:
    """A window of a laptop's size."""

    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)

    def open(self, link):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                    {"width": 1366, "height": 768, "deviceScaleFactor": 1, "mobile": False})
        self.driver.get(link)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector, text=""):
        """Waits for a visible element that holds the text."""
        script = """return [...document.querySelectorAll(arguments[0])].find((each) =>
            each.checkVisibility() && `${each.innerText} ${each.textContent}`.includes(arguments[1]))"""
        return until(lambda: self.driver.execute_script(script, selector, text),
                     describe=lambda: f"{selector} with {text!r} in:\n{self.all('body')[0].text}")

    def pixels(self, selector):
        """Rows of RGB."""
        picture = Image.open(io.BytesIO(self.find(selector).screenshot_as_png))
        return numpy.asarray(picture.convert("RGB"), dtype=int)

    def faults(self):
        """What scripts have thrown, or were refused, since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["source"] != "network"]

    def reset(self):
        for handle in self.driver.window_handles[1:]:
            self.driver.switch_to.window(handle)
            self.driver.close()
        self.driver.switch_to.window(self.driver.window_handles[0])
        self.driver.get("about:blank")
