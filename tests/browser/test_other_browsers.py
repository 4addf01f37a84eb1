"""The main path and an export in Firefox and WebKit. Playwright can drive only its own builds."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.servers import WORDLAB
from tests.browser.test_static_site import LESSON
from tests.helpers import LECTURE

pytestmark = pytest.mark.slow


def start_firefox():
    binary, driver = (
        shutil.which("firefox-esr") or shutil.which("firefox"),
        shutil.which("geckodriver"),
    )
    if not (binary and driver):
        pytest.skip("needs Firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


def start_webkit():
    driver, binaries = (
        shutil.which("WebKitWebDriver"),
        list(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")),
    )
    if not (driver and binaries and os.environ.get("DISPLAY")):
        pytest.skip("needs Debian's webkit2gtk-driver and a display")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(binaries[0])
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver))


@pytest.fixture(params=[start_firefox, start_webkit], ids=["firefox", "webkit"])
def driver(request):
    with request.param() as running:
        running.set_window_size(1400, 900)
        yield running


def wait_until(driver, condition):
    return WebDriverWait(driver, 30, ignored_exceptions=[WebDriverException]).until(condition)


def find_element(driver, selector, text=""):
    def find_match(_):
        elements = driver.find_elements("css selector", selector)
        return next((item for item in elements if text in item.get_property("textContent")), None)

    return wait_until(driver, find_match)


def click_element(driver, selector, text=""):
    wait_until(driver, lambda _: find_element(driver, selector, text).click() or True)


def test_main_path(driver, server):
    driver.get(server.url)
    find_element(driver, "[aria-label='Text of document 3']").send_keys(Keys.END, " again")
    find_element(driver, "th", "again")
    click_element(driver, "button", "Use your own files")
    find_element(driver, "textarea").send_keys(Keys.ENTER.join(LECTURE), Keys.TAB)
    click_element(driver, "button", "Use this text")
    find_element(driver, ".wl-message", "Added 3")
    click_element(driver, "a", "Words")
    find_element(driver, "svg.cloud text", "processing")
    click_element(driver, "a", "Matrix")
    click_element(driver, "td[data-pick='0,0']")
    find_element(driver, ".wl-derivation", "0.81093")
    click_element(driver, "a", "Similarity")
    find_element(driver, ".heatmap-label text", "0.068")
    driver.refresh()
    find_element(driver, ".heatmap-label text", "0.068")
    driver.get(f"{server.url}/perplexity?sample=inaugural")
    find_element(driver, "input[type=range]").send_keys(Keys.ARROW_RIGHT)
    find_element(driver, "svg text", "at n = 3")
    assert not driver.find_elements("css selector", "[data-testid=stException]")


def test_static_export(driver, write_file, tmp_path):
    lessons, site = write_file("lessons/a.md", LESSON).parent, tmp_path / "site"
    subprocess.run([*WORDLAB, "--export", site, "--lessons", lessons], check=True)
    driver.get((site / "index.html").as_uri())
    click_element(driver, "a", "Weights")
    click_element(driver, "td[data-pick='1,1']")
    find_element(driver, ".wl-derivation", "“bag” in Document 2")
    find_element(driver, "label input[size]").send_keys("0.103", Keys.TAB)
    find_element(driver, "[role=status]", "Right")
    click_element(driver, "a", "Next")
    find_element(driver, "input[type=range]").send_keys(Keys.HOME)
    find_element(driver, ".wl-derivation", "3 / 3 = 1")
    ActionChains(driver).send_keys(Keys.PAGE_DOWN).perform()
    assert find_element(driver, ".heatmap-label text", "0.068").is_displayed()
