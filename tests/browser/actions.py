"""User actions that the browser tests share."""

from playwright.sync_api import expect

from benchmarks.servers import wait_until_idle


def open_page(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    expect(page).to_have_title(f"{name} · wordlab")
    wait_until_idle(page)
    expect(
        page.locator("[data-testid=stException], [data-testid=stAlertContentError]")
    ).to_have_count(0)


def paste_text(page, text):
    page.get_by_label("Paste text").fill(text)
    page.get_by_role("button", name="Use this text").click()
    expect(page.get_by_text("Added")).to_be_visible()
    wait_until_idle(page)


def upload_files(page, files, expected_message="Added"):
    payloads = [
        {"name": name, "mimeType": "", "buffer": data.encode() if isinstance(data, str) else data}
        for name, data in files.items()
    ]
    page.locator("input[type=file]").set_input_files(payloads)
    expect(page.get_by_text(expected_message).first).to_be_visible()
    wait_until_idle(page)


def select_option(page, label, option):
    page.get_by_role("combobox", name=label).last.click()
    page.keyboard.type(option)  # a long list renders only the options in view
    page.get_by_role("option", name=option, exact=True).click()
    wait_until_idle(page)


def download_file(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value.path()


def export_file(page, label):
    page.get_by_role("button", name="Export").click()
    path = download_file(
        page, page.get_by_test_id("stPopoverBody").get_by_role("button", name=label).first
    )
    page.keyboard.press("Escape")
    wait_until_idle(page)
    return path


def drag_slider(page, slider, fraction):
    """Drag a slider to a `fraction` of its track, and keep the mouse button down."""
    box = slider.bounding_box()
    position = slider.evaluate("input => (input.value - input.min) / (input.max - input.min)")
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 8 + position * (box["width"] - 16), middle)
    page.mouse.down()
    page.mouse.move(box["x"] + fraction * box["width"], middle, steps=5)


def locate_heatmap_labels(page):
    return page.locator(".heatmap-label text")
