"""Opens HTML reports in headless Chromium."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from harness import gputap


def write_page(*arguments):
    gputap("report", *(arguments or ["out"]), "--format", "html", "-o", "report.html")
    return Path("report.html").resolve()


class Browser(webdriver.Chrome):
    def open(self, page):
        self.get("about:blank")
        self.get(page.as_uri())
        self.settle()

    def settle(self):
        """Waits until what has changed is drawn."""
        self.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

    def one(self, selector):
        return self.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.execute_script(script, selector)

    def value(self, expression):
        return self.execute_script(f"return {expression}")

    def press(self, *keys):
        self.switch_to.active_element.send_keys(*keys)
        self.settle()

    def console(self):
        return [entry["message"] for entry in self.get_log("browser")]

    def events_by_track_kind(self):
        return self.value(
            """pageTimeline.tracks.reduce((counts, { data, blocks }) => {
                 counts[data.kind] = (counts[data.kind] || 0) + sum(blocks.map((b) => b.count));
                 return counts;
               }, {})"""
        )


@contextmanager
def chromium():
    options = webdriver.ChromeOptions()
    for flag in ("headless", "disable-gpu", "disable-dev-shm-usage", "window-size=1440,1300"):
        options.add_argument(f"--{flag}")
    options.add_argument("--disable-background-networking")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium has none for root
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    with Browser(service=Service(shutil.which("chromedriver")), options=options) as browser:
        yield browser
