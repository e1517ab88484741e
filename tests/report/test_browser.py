"""The page in a real browser."""

import os

import pytest

from porism.report.publish import publish
from tests.report.chromium import Chromium, find_program
from tests.report.ledgers import every_verdict, ledger, proved


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if (program := find_program()) is None:
        assert not os.environ.get("REQUIRE_BROWSER"), "no Chromium or Chrome is on PATH"
        pytest.skip("no Chromium or Chrome is on PATH")
    chromium = Chromium(program, tmp_path_factory.mktemp("profile"))
    yield chromium
    chromium.close()


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    scripts = {"descent.any-step": "# Why.\n\nif True:\n    print('<b>')\n"}
    publish(every_verdict(), {"small-cases.json": "{}"}, folder, badges=False, scripts=scripts)
    return folder / "index.html"


def each(browser, selector, expression):
    return browser.evaluate(f"[...document.querySelectorAll(`{selector}`)].map(e => {expression})")


def visible_claims(browser):
    return set(each(browser, ".claim", "e.checkVisibility() ? e.id : ''")) - {""}


def choose(browser, **values):
    for name, value in values.items():
        browser.evaluate(
            f"{{ const field = document.getElementById('{name}'); field.value = '{value}';"
            "field.dispatchEvent(new Event('input', {bubbles: true})); }"
        )


def test_it_logs_nothing_and_requests_nothing(browser, page):
    browser.open(page)
    choose(browser, search="step")
    requests = {event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")}
    assert {url for url in requests if not url.startswith("data:")} == {page.as_uri()}
    assert not browser.seen("Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled")
    assert each(browser, "img", "e.naturalWidth") == [300]


def test_filters_combine(browser, page):
    browser.open(page)
    choose(browser, verdict="inconclusive")
    assert visible_claims(browser) == {"scaling.edge", "scaling.gap"}
    choose(browser, search="SUM telescopes")
    assert visible_claims(browser) == {"scaling.gap"}
    choose(browser, paper="descent")
    assert visible_claims(browser) == set()
    assert each(browser, "#matches", "e.value") == ["0 of 11"]


def test_a_link_to_a_hidden_claim_reveals_it(browser, page):
    browser.open(page)
    choose(browser, paper="scaling")
    each(browser, "#findings a[href='#descent.any-step']", "e.click()")
    assert "descent.any-step" in visible_claims(browser)


def test_every_link_leads_somewhere(browser, page):
    browser.open(page)
    ids = each(browser, "[id]", "e.id")
    assert len(ids) == len(set(ids))
    for link in each(browser, "a[href]", "e.getAttribute('href')"):
        assert link[1:] in ids if link.startswith("#") else (page.parent / link).is_file(), link


def test_a_script_can_be_copied_as_it_was_written(browser, page):
    browser.open(page)
    assert each(browser, ".copy-out pre", "e.textContent")[1] == "if True:\n    print('<b>')"


def test_without_scripts_all_claims_show_and_no_dead_filter(browser, page):
    browser.open(page, scripts=False)
    assert len(visible_claims(browser)) == 11
    assert each(browser, "#filters", "e.checkVisibility()") == [False]


def test_nothing_runs_off_a_phone(browser, page):
    browser.open(page, width=360)
    each(browser, "#unfold", "e.click()")
    assert set(each(browser, ".evidence", "e.open")) == {True}
    each(browser, "details", "e.open = true")
    assert each(browser, "html", "e.scrollWidth <= e.clientWidth") == [True]


@pytest.mark.parametrize(
    ("around", "width", "media"),
    [
        ("TERMS", 360, "screen"),
        (r"2 \left( TERMS \right)", 360, "screen"),
        (r"\frac{TERMS}{2}", 730, "print"),
    ],
)
def test_a_long_formula_fits(browser, tmp_path, around, width, media):
    formula = around.replace("TERMS", " + ".join(f"a_{{{i}}} x^{{{i}}}" for i in range(25)))
    publish(ledger(proved("a.long", statement=f"$${formula}$$")), {}, tmp_path, badges=False)
    browser.open(tmp_path / "index.html", width=width, media=media)
    assert each(browser, ".display", "e.scrollWidth <= e.clientWidth") == [True]


def test_print_unfolds_the_evidence_and_is_never_dark(browser, page):
    browser.open(page, dark=True)
    (dark_ink,) = each(browser, "body", "getComputedStyle(e).color")
    assert not any(each(browser, ".outcomes", "e.checkVisibility()"))
    browser.open(page, dark=True, media="print", scripts=False)
    assert all(each(browser, ".outcomes", "e.checkVisibility()"))
    assert each(browser, "body", "getComputedStyle(e).color") != [dark_ink]
