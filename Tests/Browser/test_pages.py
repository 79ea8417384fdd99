import re

import pytest
from conftest import CAMPUS, go, press
from playwright.sync_api import expect

MARKUP = '"><img src=x class=injected>'


def fill_and(scope, name):
    """Puts markup into every text field, and presses a button."""
    expect(scope.get_by_role("button", name=name, exact=True)).to_be_visible()
    for box in scope.locator("textarea:visible, input:not([type]):visible").all():
        box.fill({"tag": "es", "time_zone": "UTC"}.get(box.get_attribute("name"), MARKUP))
    press(scope, name)


def tour(site, page):
    """Opens every page of the console, and yields once each has loaded."""
    alert, device = (site.call(f"GET /v1/{kind}")["items"][0]["id"] for kind in ("alerts", "devices"))
    patient = page.request.get(site.url + "/v1/care-links").json()["items"][0]["patient"]
    paths = "new alerts review help map messages runs care health people devices access audit account".split() + [
        f"alerts/{alert}",
        f"devices/{device}",
    ]
    paths += [f"care/{patient}/{tab}" for tab in ("", "places", "history", "reports", "setup")]
    for path in [f"/console#/{path}" for path in paths] + ["/", f"/alerts/{alert}"]:
        page.goto("about:blank")
        page.goto(site.url + path)
        expect(page.locator("h1")).to_be_visible()
        expect(page.locator(".hint[role=status]")).to_have_count(0)
        expect(page.locator(".problem[role=alert]:visible")).to_have_count(0)
        yield path


def test_markup_in_any_text_field_stays_text(site):
    site.start(name=MARKUP).device(location=CAMPUS, topics=[MARKUP])
    cap = f"<alert><identifier>1</identifier><info><event><![CDATA[{MARKUP[:-1]}]]></event></info></alert>"
    site.call("POST /v1/ingest", cap.encode())
    page = site.open(person=site.person(MARKUP, "admin"))
    dialog = page.get_by_role("dialog")

    def answer(opener, name):
        press(page, opener)
        fill_and(dialog, name)
        expect(dialog).to_have_count(0)

    press(page, "Add a translation")
    page.locator(".map").click()
    fill_and(page.locator("main"), "Save as a template")
    fill_and(dialog, "Save")
    expect(dialog).to_have_count(0)
    press(page, "Send")
    answer("Update", "Send now")
    go(page, "Access")
    answer("New key", "Save")
    go(page, "Map and guides")
    press(page, "Add a place")
    dialog.locator(".map").click()
    dialog.locator("[name=name]").fill(MARKUP)
    press(dialog, "Save")
    answer("Guide", "Save")
    go(page, "Account")
    fill_and(page.locator("main"), "Save")
    go(page, "Care")
    fill_and(page.locator("main"), "Add")
    go(page, "Places")
    for opener in "Add a safe zone", "Add a bookmark":
        press(page, opener)
        dialog.locator(".map").click()
        fill_and(dialog, "Save")
        expect(dialog).to_have_count(0)
    for path in tour(site, page):
        assert page.locator(".injected").count() == 0, path
        shows_no_text = any(part in path for part in ("health", "devices/", "account", "help", "messages", "runs"))
        assert shows_no_text or MARKUP[:-1] in page.locator("main").inner_text(), path


@pytest.mark.parametrize("locale, word", [("es-MX", "Nueva alerta"), ("ca", "Alerta nova")])
def test_every_page_fits_a_phone_with_large_text_and_names_its_controls(site, twilio, locale, word):
    site.start(**twilio.settings()).device(location=CAMPUS)
    person = site.person("Officer", "admin")
    site.call("POST /v1/people", {"name": "Patient", "dependant": True}, person["token"])
    site.call("POST /v1/alerts", {"priority": 5, "body": "Flood", "audience": {"area": CAMPUS | {"radius": 300}}})
    page = site.open(person=person, locale=locale, viewport={"width": 360, "height": 740}, color_scheme="dark")
    expect(page.locator("h1")).to_have_text(word)
    for path in tour(site, page):
        page.evaluate("document.documentElement.style.fontSize = '150%'")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        nameless = re.findall(
            r"- (?:button|textbox|searchbox|checkbox|radio|combobox|link)(?! \").*",
            page.locator("body").aria_snapshot(),
        )
        assert nameless == [], path


def test_a_public_alert_has_a_page_that_needs_no_script(site):
    site.start()
    alert = {"priority": 4, "title": "Flood", "body": "Go up.", "translations": {"es": {"body": "Suba."}}}
    public = site.call("POST /v1/alerts", alert | {"audience": {"area": CAMPUS | {"radius": 300}}})
    private = site.call("POST /v1/alerts", alert | {"title": "Secret", "audience": {"topics": ["staff"]}})
    expect(site.open("/").locator(".map path")).to_have_count(1)
    page = site.open("/", java_script_enabled=False, locale="es")
    go(page, "Flood")
    expect(page.locator("article")).to_contain_text("4 · Urgente")
    assert page.locator("[property='og:description']").get_attribute("content") == "Suba."
    assert public["id"] in page.get_by_role("link", name="WhatsApp").get_attribute("href")
    answer = page.goto(f"{site.url}/alerts/{private['id']}")
    assert answer.status == 404 and "Secret" not in answer.text()
    assert "default-src 'self'" in answer.headers["content-security-policy"]
