"""Each reader gets their own tabs, and their own language."""

import re
from pathlib import Path

from conftest import go, press, visit
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]


def tabs(page):
    return page.get_by_role("navigation", name="Menu").get_by_role("link")


def test_a_new_install_shows_what_is_left_and_a_family_sees_no_campus_tabs(site):
    page = site.start().open(person=site.person("Daughter", "admin"))
    steps = page.locator("section", has_text="Left to set up")
    expect(steps).to_contain_text("Name your buildings")
    go(page, "Set up care")
    page.get_by_label("Their name").fill("Father")
    press(page, "Add")
    expect(tabs(page)).to_have_text(["Care", "More"])
    page.goto(site.url + "/console")
    expect(page.locator("h1")).to_have_text("Care")


def test_a_campus_has_no_tab_for_care_until_someone_uses_it(site):
    site.start().call("POST /v1/places", {"kind": "building", "name": "Library", "lat": 1, "lon": 1})
    chief = site.person("Chief", "admin")
    page = site.open(person=chief)
    expect(tabs(page)).to_have_text(["Now", "Alerts", "Help", "More"])
    expect(page.get_by_text("Load your people")).to_be_visible()
    expect(page.get_by_text("Name your buildings")).to_have_count(0)
    expect(tabs(site.open(person=site.person("Student")))).to_have_text(["More"])
    site.call("POST /v1/people", {"name": "Father", "dependant": True}, chief["token"])
    go(page, "Alerts")
    expect(tabs(page)).to_have_text(["Now", "Alerts", "Help", "Care", "More"])


def test_errors_the_audit_log_and_topics_are_in_the_readers_language(site):
    site.start().device(topics=["night_shift"])
    chief = site.person("Chief", "admin")
    page = site.open(person=chief)
    visit(page, "People")
    press(page, "Rename")
    page.get_by_label("Español").fill("Turno de noche")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_have_count(0)
    site.call("POST /v1/alerts", {"priority": 2, "body": "Hola", "audience": {"topics": ["night_shift"]}})

    page = site.open("/console#/audit", chief, locale="es")
    expect(page.locator("tbody")).to_contain_text("Envió una alerta")
    expect(page.locator("tbody")).not_to_contain_text("alert.send")
    go(page, "Hola")
    expect(page.locator("main")).to_contain_text("Turno de noche")
    page.goto(site.url + "/console#/reports/0123")
    expect(page.get_by_role("alert")).to_contain_text("No existe, o ya no existe.")


def test_every_action_of_the_audit_log_has_words():
    sources = "\n".join(file.read_text() for file in ROOT.glob("Sources/**/*.swift") if "Migration" not in file.name)
    kinds = "alert|device|event|guide|hazard|key|password|person|place|second_factor|session|topic|zone"
    actions = set(re.findall(rf'(?:record|audit)\(\s*"((?:{kinds})\.[a-z_]+)"', sources))
    words = (ROOT / "Templates/web/console/audit-words.js").read_text()
    assert len(actions) > 20
    assert {action for action in actions if f"'{action}'" not in words} == set()
