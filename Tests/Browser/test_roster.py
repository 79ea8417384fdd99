"""The People page: importing a roster, and who can be reached."""

import re

from conftest import press, tile, visit
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}}
ONE = "+34600000001"
TWO = "+34600000002"
ROSTER = """id;name;phone;topics
s1;Inés Uno;600 00 00 01;north
s2;Sam Two;+34 600-000-002;north
s3;Kim Three;;north
s4;Pat Four;600000004;south
"""


def import_roster(site, table=ROSTER):
    site.call("POST /v1/people/import?source=registry", table.encode())


def roster_size(site):
    return sum(roster["people"] for roster in site.call("GET /v1/rosters")["items"])


def preview(page, table):
    page.get_by_label("CSV file").set_input_files({"name": "r.csv", "mimeType": "text/csv", "buffer": table.encode()})
    page.get_by_label("Name of the roster").fill("registry")
    press(page, "Show a preview")
    expect(page.get_by_text("Nothing has changed yet.")).to_be_visible()


def test_an_admin_previews_a_roster_sees_its_bad_cell_and_then_who_can_be_reached(site, twilio):
    page = site.start(**twilio.settings()).open("/console#/people", site.person("Ada", "admin"), **PHONE)
    preview(page, ROSTER + "s5;Lee Five;<b>ask</b>;north\n")
    expect(tile(page, "Import a roster", "New")).to_have_text("4")
    expect(page.locator("[data-name=Cell]")).to_have_text("<b>ask</b>")
    expect(page.locator("[data-name=Line]")).to_have_text("6")
    assert roster_size(site) == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    press(page, "Import")
    expect(page.get_by_text("The roster is imported.")).to_be_visible()
    expect(tile(page, "Who can be reached", "Text message")).to_have_text("3")
    expect(page.get_by_text("People whom no way reaches: 2")).to_be_visible()
    north = page.locator("tr", has=page.locator("[data-name=Topic]", has_text="north"))
    expect(north.locator("td")).to_have_text(["North Rename", "3", "0", "2", "2", "1"])

    twilio.reply(site, TWO, "STOP")
    ways = page.locator("[data-name='Ways besides a push']")
    for search, words in ("ines", "Text message, Phone call"), ("Kim", "None"), ("s2", "Phone call"):
        page.get_by_role("searchbox").fill(search)
        expect(ways).to_have_text([words])
    expect(page.get_by_text("Replied STOP")).to_be_visible()
    visit(page, "New alert")
    page.get_by_role("radio", name="Topics").check()
    expect(page.locator("label", has_text="north")).to_contain_text("People: 3 · Devices: 0 · No way at all: 1")


def test_a_mass_removal_needs_its_own_confirmation_and_a_change_withdraws_the_preview(site):
    import_roster(site.start(phone_region="ES"))
    page = site.open("/console#/people", site.person("Ada", "admin"))
    cut_short = "".join(ROSTER.splitlines(keepends=True)[:2])
    preview(page, cut_short)
    expect(tile(page, "Import a roster", "Removed")).to_have_text("0")
    page.get_by_label("who are not in the file").check()
    expect(page.get_by_role("button", name="Import", exact=True)).to_have_count(0)

    press(page, "Show a preview")
    press(page, "Import")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Kim Three")
    press(dialog, "Import and remove")
    expect(dialog.get_by_role("checkbox")).to_be_focused()
    assert roster_size(site) == 4
    dialog.get_by_label("Yes, remove this many people: 3").check()
    press(dialog, "Import and remove")
    expect(page.get_by_text("The roster is imported.")).to_be_visible()
    assert roster_size(site) == 1


def test_a_file_of_blank_cells_needs_its_own_confirmation(site):
    table = "id,name,phone\n" + "".join(f"n{n},Resident {n},+346001000{n:02}\n" for n in range(20))
    import_roster(site.start(), table)
    page = site.open("/console#/people", site.person("Ada", "admin"))
    preview(page, re.sub(r"\+\d+", "", table))
    press(page, "Import")
    expect(page.get_by_role("dialog")).to_contain_text("lose their number: 20")
    assert site.call("GET /v1/external-people/n1")["phone"]
    press(page.get_by_role("dialog"), "Import")
    expect(page.get_by_text("The roster is imported.")).to_be_visible()
    assert site.call("GET /v1/external-people/n1")["phone"] is None
