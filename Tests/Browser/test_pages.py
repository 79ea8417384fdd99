import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from conftest import go, press, visit
from playwright.sync_api import expect
from server import CAMPUS

MARKUP = '"><img src=x class=injected>'
SHOWS_NO_TEXT = "health|devices/|account|help|messages|runs|more|#/setup|feedback|#/reports$"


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
    scenario = site.call("GET /v1/templates")["items"][0]["id"]
    paths = "now new alerts review help scenarios reports map messages runs care more setup signs feedback".split()
    paths += "health people devices access audit account".split()
    paths += [f"alerts/{alert}", f"reports/{alert}", f"devices/{device}", f"send/{scenario}", f"scenarios/{scenario}"]
    paths += [f"help/{roll_call['id']}" for roll_call in site.call("GET /v1/roll-calls")["items"]]
    paths += [f"care/{patient}/{tab}" for tab in ("", "places", "history", "incidents", "reports", "setup")]
    for path in [f"/console#/{path}" for path in paths] + ["/", f"/alerts/{alert}", "/screen"]:
        page.goto("about:blank")
        page.goto(site.url + path)
        expect(page.locator("h1")).to_be_attached()
        expect(page.locator(".hint[role=status]:visible")).to_have_count(0)
        expect(page.locator(".problem[role=alert]:visible")).to_have_count(0)
        yield path


def test_markup_in_any_text_field_stays_text(site):
    site.start(name=MARKUP).device(location=CAMPUS, topics=[MARKUP])
    cap = f"<alert><identifier>1</identifier><info><event><![CDATA[{MARKUP[:-1]}]]></event></info></alert>"
    site.call("POST /v1/ingest", cap.encode())
    page = site.open("/console#/new", site.person(MARKUP, "admin"))
    dialog = page.get_by_role("dialog")

    def answer(opener, name):
        press(page, opener)
        fill_and(dialog, name)
        expect(dialog).to_have_count(0)

    press(page, "Add a translation")
    page.locator(".map").click()
    fill_and(page.locator("main"), "Save as a scenario")
    fill_and(dialog, "Save")
    expect(dialog).to_have_count(0)
    press(page, "Send")
    answer("Update", "Send now")
    visit(page, "Access")
    answer("New key", "Save")
    visit(page, "Map and guides")
    press(page, "Add a place")
    dialog.locator(".map").click()
    dialog.locator("[name=name]").fill(MARKUP)
    press(dialog, "Save")
    answer("Guide", "Save")
    visit(page, "Account")
    fill_and(page.locator("main"), "Save")
    visit(page, "Care")
    fill_and(page.locator("main"), "Add")
    go(page, "Places")
    for opener in "Add a safe zone", "Add a bookmark":
        press(page, opener)
        dialog.locator(".map").click()
        fill_and(dialog, "Save")
        expect(dialog).to_have_count(0)
    site.call("POST /v1/places", {"kind": "building", "name": MARKUP} | CAMPUS)
    for path in tour(site, page):
        assert page.locator(".injected").count() == 0, path
        assert re.search(SHOWS_NO_TEXT, path) or MARKUP[:-1] in page.locator("main").text_content(), path


@pytest.mark.parametrize("locale, word", [("es-MX", "Ahora"), ("ca", "Ara")])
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


@pytest.mark.parametrize("scheme, width", [("light", 360), ("dark", 1280)])
def test_axe_finds_nothing_serious_on_any_page(site, twilio, scheme, width):
    def serious_findings(page):
        violations = Axe().run(page).response["violations"]
        serious = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
        return [(violation["id"], node["html"][:150]) for violation in serious for node in violation["nodes"]]

    device = site.start(**twilio.settings()).device(location=CAMPUS, topics=["staff"])
    person = site.person("Officer", "admin")
    patient = site.call("POST /v1/people", {"name": "Patient", "dependant": True}, person["token"])["id"]
    site.call("POST /v1/places", {"kind": "building", "name": "Library"} | CAMPUS)
    area = {"area": CAMPUS | {"radius": 300}}
    alert = site.call("POST /v1/alerts", {"priority": 5, "body": "Flood", "check_in": True, "audience": area})["id"]
    site.call(f"POST /v1/alerts/{alert}/check-ins", {"status": "help", "location": CAMPUS}, device["secret"])
    options = {"viewport": {"width": width, "height": 740}, "color_scheme": scheme}
    page = site.open(person=person, **options)
    findings = {path: serious_findings(page) for path in tour(site, page)}

    page.goto(f"{site.url}/console#/alerts/{alert}")
    for opener in "Update", "All clear…", "Retract…":
        press(page, opener)
        expect(page.get_by_role("dialog")).to_be_visible()
        findings[opener] = serious_findings(page)
        page.keyboard.press("Escape")
    search = page.request.post(f"{site.url}/v1/people/{patient}/searches", data={}, headers={"X-Requested-With": "x"})
    stranger = site.open("/", **options)
    for path in "/console", "/app", "/embed", "/account/reset?token=x", search.json()["url"].removeprefix(site.url):
        stranger.goto(site.url + path)
        expect(stranger.locator("main > *").first).to_be_attached()
        findings[path] = serious_findings(stranger)
    assert {path: found for path, found in findings.items() if found} == {}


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
