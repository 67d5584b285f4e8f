"""What a person does to a page in the browser tests. conftest.py opens the pages."""

from playwright.sync_api import expect

PATIENCE = 60_000
"""Milliseconds. Only a failing test waits this long, so it allows for a very busy machine."""
PHONE = {"viewport": {"width": 390, "height": 844}, "color_scheme": "dark", "locale": "ru"}

expect.set_options(timeout=PATIENCE)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def settle(page):
    """Wait until every form that was sent has had its answer drawn."""
    expect(page.locator("form[aria-busy]")).to_have_count(0)


def clipboard(page):
    # Windows turns each line's end into two characters.
    return page.evaluate("navigator.clipboard.readText()").replace("\r\n", "\n")
