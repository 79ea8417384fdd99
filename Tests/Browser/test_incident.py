"""An incident from a phone: three taps to send, no way to mislead, and a report afterwards."""

import re
import time
from datetime import datetime, timedelta

from conftest import go, press, tile, visit
from playwright.sync_api import expect
from server import CAMPUS, until

PHONE = {"viewport": {"width": 360, "height": 740}}
FAR = {"lat": 40.5, "lon": -3.766}
LOCKDOWN = {
    "priority": 5,
    "title": "Lockdown: Library",
    "body": "Stay hidden.",
    "translations": {"es": {"title": "Confinamiento: Biblioteca", "body": "Escóndase."}},
    "audience": {"everyone": True},
}


def add_building(site, name, point):
    site.call("POST /v1/places", {"kind": "building", "name": name} | point)


def heard(site, device, kind):
    """The title and the body of each push of a kind to a device."""
    alerts = [push["payload"]["aps"]["alert"] for push in site.pushes(kind) if push["token"] == device["token"]]
    return [f"{alert['title']} | {alert['body']}" for alert in alerts]


def open_alert(site, alert=LOCKDOWN, **options):
    officer = site.person("Officer", "publisher")
    sent = site.call("POST /v1/alerts", alert, officer["token"])
    return site.open(f"/console#/alerts/{sent['id']}", officer, **PHONE | options), sent["id"]


def tap(target):
    """Clicks what must be on the screen with no scrolling."""
    expect(target).to_be_in_viewport(ratio=1)
    target.click()


def test_a_bilingual_lockdown_in_three_taps_is_updated_cleared_and_reported(site):
    site.start()
    add_building(site, "Library", CAMPUS)
    add_building(site, "Gym", FAR)
    english, spanish = site.device(location=CAMPUS), site.device(location=CAMPUS, language="es")
    long_ago = (datetime.now().astimezone() - timedelta(hours=2)).isoformat()
    stale, elsewhere = site.device(location=FAR | {"time": long_ago}), site.device(location=FAR)
    page = site.open(person=site.person("Officer", "publisher"), **PHONE)
    dialog = page.get_by_role("dialog")

    tap(page.get_by_role("link", name="Lockdown", exact=True))
    tap(page.get_by_role("button", name="Library"))
    for words in "This is not a drill.", "Lockdown: Library", "Confinamiento: Library", "Push: 3":
        expect(dialog).to_contain_text(words)
    tap(dialog.get_by_role("button", name="Send now"))
    expect(page.locator("h1")).to_have_text("Lockdown: Library")
    until(lambda: len(site.pushes("notice")) == 3)
    assert heard(site, spanish, "notice")[0].startswith("Confinamiento: Library | Aléjese")
    assert heard(site, stale, "notice") and not heard(site, elsewhere, "notice")

    press(page, "Update")
    dialog.get_by_role("textbox", name="Message", exact=True).fill("Leave by the north door.")
    dialog.get_by_label("Message (Spanish)").fill("Salga por la puerta norte.")
    dialog.get_by_label("Message (Catalan)").fill("Sortiu per la porta nord.")
    press(dialog, "Send now")
    until(lambda: len(site.pushes("notice")) == 6)
    assert heard(site, spanish, "notice")[1].startswith("Confinamiento: Library | Salga por la puerta norte.")

    press(page, "All clear…")
    press(dialog, "Send the all-clear")
    until(lambda: len(site.pushes("all_clear")) == 3)
    assert heard(site, english, "all_clear")[0].startswith("All clear: Lockdown: Library")
    assert heard(site, spanish, "all_clear")[0].startswith("Fin de la alerta: Confinamiento: Library")

    go(page, "After-action report")
    expect(page.locator(".timeline > li > p:first-child strong")).to_have_text(["First alert", "Update", "All clear"])
    expect(page.locator("[data-name='95% after']").first).to_have_text(re.compile(r"\d s$"))
    page.evaluate("() => { window.print = () => document.body.classList.add('printed'); }")
    press(page, "Print")
    expect(page.locator("body.printed")).to_be_visible()
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation")).to_be_hidden()
    assert page.pdf().startswith(b"%PDF")


def test_a_blank_is_asked_for_once_and_an_unfilled_one_is_refused(site):
    add_building(site.start(), "Library", CAMPUS)
    student = site.device(location=CAMPUS, language="es", topics=["night_shift"])
    site.device(location=CAMPUS)
    page = site.open(person=site.person("Officer", "publisher"), **PHONE)
    dialog = page.get_by_role("dialog")
    go(page, "Closed")
    expect(page.get_by_role("button", name="Night shift")).to_be_visible()
    press(page, "Library")
    press(dialog, "Send now")
    expect(dialog.get_by_role("alert")).to_have_text("Fill in the blank {time} first.")
    dialog.get_by_label("Time").fill("14:00")
    dialog.get_by_text("Only one topic").click()
    dialog.get_by_label("Topic").select_option("Night shift")
    expect(dialog).to_contain_text("Library, only Night shift")
    expect(dialog).to_contain_text("Push: 1")
    press(dialog, "Send now")
    until(lambda: site.pushes("notice"))
    assert heard(site, student, "notice") == ["Cerrado: Library | Cerrado hasta: 14:00. Por favor, no acuda."]


def test_a_count_that_fails_holds_up_no_alert(site):
    site.start().device()
    page = site.open(person=site.person("Officer", "publisher"), **PHONE)
    page.route("**/v1/alerts?dry_run=true", lambda route: route.abort())
    go(page, "Evacuate")
    press(page, "Everyone")
    expect(page.get_by_role("dialog")).to_contain_text("could not be counted")
    press(page, "Send now")
    assert until(lambda: site.pushes("notice"))[0]["payload"]["aps"]["alert"]["title"] == "Evacuate: all areas"


def test_a_scenario_is_written_in_the_editor_and_keeps_its_blanks_alike(site):
    page = site.start().open(person=site.person("Officer", "publisher"))
    go(page, "Scenarios")
    go(page, "New scenario")
    page.get_by_label("Name", exact=True).fill("Gas leak")
    page.get_by_label("What should people do?").fill("Leave {place}.")
    press(page, "Add a translation")
    page.get_by_label("Language code").fill("es")
    page.get_by_label("Translated message").fill("Salga de {lugar}.")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Only a translation has the blank {lugar}")
    page.get_by_label("Translated message").fill("Salga de {place}.")
    press(page, "Save")
    go(page, "Gas leak")
    page.get_by_label("Name", exact=True).fill("Gas")
    press(page, "Save")
    expect(page.get_by_role("link", name="Gas", exact=True)).to_be_visible()
    assert len(site.call("GET /v1/templates")["items"]) == 7


def test_the_all_clear_is_not_the_main_button_and_names_what_is_still_live(site):
    device = site.start().device(language="es")
    site.call("POST /v1/alerts", {"priority": 5, "title": "Flood", "body": "Go up.", "audience": {"everyone": True}})
    page, _ = open_alert(site)
    expect(page.locator("main button.primary")).to_have_text("Update")
    until(lambda: len(site.pushes("notice")) == 2)
    press(page, "All clear…")
    dialog = page.get_by_role("dialog", name="Is “Lockdown: Library” over?")
    expect(dialog).to_contain_text("Still in force: “Flood”")
    expect(dialog).to_contain_text("If it was a mistake, retract it instead.")
    press(dialog, "Send the all-clear")
    [words] = until(lambda: heard(site, device, "all_clear"))
    assert "«Confinamiento: Biblioteca» ha terminado. Cualquier otra alerta" in words


def test_an_expired_lockdown_is_not_worded_as_over_and_can_be_extended_and_cleared(site):
    device = site.start().device()
    page, alert = open_alert(site, LOCKDOWN | {"ttl": 2})
    expect(page.get_by_text("nobody has been told that it is over")).to_be_visible()
    expect(site.open("/").get_by_text("No all-clear has been given.")).to_be_visible()
    go(page, "Now")
    expect(page.get_by_text("Expired, with no all-clear")).to_be_visible()
    press(page, "Extend")
    press(page.get_by_role("dialog"), "Extend")
    until(lambda: site.call(f"GET /v1/alerts/{alert}")["live"])
    assert len(heard(site, device, "notice")) == 1

    site.call(f"POST /v1/alerts/{alert}/updates", {"ttl": 1, "notify": False})
    go(page, "Lockdown: Library")
    expect(page.get_by_text("Expired, with no all-clear")).to_be_visible()
    press(page, "All clear…")
    press(page, "Send the all-clear")
    until(lambda: heard(site, device, "all_clear"))


def test_an_update_drops_no_translation_unasked_and_changes_priority_area_and_duration(site):
    add_building(site.start(), "Gym", FAR)
    first, second = site.device(location=CAMPUS, language="es"), site.device(location=FAR)
    page, alert = open_alert(site, LOCKDOWN | {"priority": 3, "audience": {"area": CAMPUS | {"radius": 100}}})
    until(lambda: site.pushes("notice"))
    dialog = page.get_by_role("dialog")
    press(page, "Update")
    dialog.get_by_role("textbox", name="Message", exact=True).fill("Run.")
    dialog.get_by_label("Priority").select_option("5 · Emergency")
    dialog.get_by_label("Lasts from now").select_option("2 h")
    dialog.get_by_label("Change who gets it").check()
    dialog.get_by_role("radio", name="Building").check()
    dialog.get_by_role("radio", name="Gym").check()
    press(dialog, "Send now")
    expect(dialog.get_by_role("alert")).to_contain_text("choose what their readers get: Spanish")
    dialog.get_by_label("Send their readers the main text").check()
    press(dialog, "Send now")
    until(lambda: len(site.pushes("notice")) == 3)
    assert heard(site, first, "notice")[1] == heard(site, second, "notice")[0] == "Lockdown: Library | Run."
    updated = site.call(f"GET /v1/alerts/{alert}")
    assert (updated["priority"], updated["audience"]["area_name"]) == (5, "Gym")
    assert 7000 < datetime.fromisoformat(updated["expires_at"]).timestamp() - time.time() <= 7200


def test_a_held_lockdown_pages_the_approver_and_is_on_their_first_screen(site):
    site.start(approval_from=5).device()
    writer, approver = site.person("Writer", "publisher"), site.person("Approver", "publisher")
    page = site.open(person=writer, **PHONE)
    go(page, "Lockdown")
    press(page, "Everyone")
    expect(page.get_by_role("dialog")).to_contain_text("No approver can be reached.")
    phone = site.device(approver["token"])
    press(page, "Ask for approval")
    expect(page.get_by_text("Approvers who are paged: 1")).to_be_visible()
    until(lambda: heard(site, phone, "approval"))
    desk = site.open(person=approver, **PHONE)
    tap(desk.get_by_role("button", name="Approve and send"))
    expect(desk.get_by_role("dialog")).to_contain_text("Confinamiento: todas las zonas")
    press(desk.get_by_role("dialog"), "Approve and send")
    until(lambda: site.pushes("notice"))


def test_a_draft_outlasts_the_page_keeps_its_drill_and_refuses_a_past_time(site):
    site.start().device()
    page = site.open("/console#/new", site.person("Officer", "publisher"))
    page.get_by_label("This is a drill.").check()
    page.get_by_role("radio", name="Everyone").check()
    page.get_by_text("Start from a scenario").click()
    press(page, "Evacuate")
    expect(page.get_by_label("This is a drill.")).to_be_checked()
    page.get_by_label("Title", exact=True).fill("Fire drill")
    page.get_by_label("Send at").fill(f"{datetime.now() - timedelta(minutes=5):%Y-%m-%dT%H:%M}")

    go(page, "Alerts")
    page.reload()
    go(page, "New alert")
    expect(page.get_by_text("This is your unsent draft")).to_be_visible()
    expect(page.get_by_label("Title", exact=True)).to_have_value("Fire drill")
    expect(page.get_by_label("This is a drill.")).to_be_checked()
    press(page, "Send")
    expect(page.get_by_role("alert")).to_contain_text("has passed")
    assert site.call("GET /v1/alerts")["items"] == []

    page.get_by_label("Send at").fill("")
    press(page, "Send")
    page.get_by_role("dialog").get_by_label("Place").fill("Main hall")
    press(page, "Send now")
    expect(page.locator("h1")).to_have_text("Fire drill")
    visit(page, "New alert")
    expect(page.get_by_label("Title", exact=True)).to_have_value("")


def test_the_all_clear_erases_nothing_and_bears_its_own_author(site):
    site.start().device()
    page, alert = open_alert(site, LOCKDOWN | {"check_in": True})
    until(lambda: site.pushes("notice"))
    relief = site.person("Relief", "publisher")
    site.call(f"POST /v1/alerts/{alert}/cancel", {"title": "All clear", "body": "It is over."}, relief["token"])
    expect(page.locator(".timeline > li").last).to_contain_text("All clear · Relief")
    expect(page.locator("h1")).to_have_text("Lockdown: Library")
    expect(site.open("/").locator("article .hint")).to_contain_text("Relief")
    go(page, "Alerts")
    page.get_by_role("searchbox").fill("biblioteca")
    expect(page.locator("tbody")).to_contain_text("Lockdown: Library")
    go(page, "Help")
    go(page, "Lockdown: Library")
    expect(page.locator("h1")).to_have_text("Roll call: Lockdown: Library")


def test_a_mistake_is_retracted(site):
    device = site.start().device(language="es")
    page, _ = open_alert(site)
    until(lambda: site.pushes("notice"))
    press(page, "Retract…")
    expect(page.get_by_role("dialog")).to_contain_text("Enviada por error: Confinamiento: Biblioteca")
    press(page, "Send the retraction")
    until(lambda: heard(site, device, "retraction"))
    expect(page.locator(".badge", has_text="Retracted")).to_be_visible()


def test_the_roll_call_finds_rings_marks_and_asks_again(site):
    add_building(site.start(phone_region="US"), "Library", CAMPUS)
    site.call("POST /v1/people/import?source=r", "id,name,phone\n1,Zoë Quiet,202 555 0111\n2,Al Other,\n".encode())
    calling, silent = site.device(), site.device()
    alert = site.call("POST /v1/alerts", LOCKDOWN | {"check_in": True})["id"]
    until(lambda: len(site.pushes("notice")) == 2)
    answer = {"status": "help", "name": "Joan", "location": CAMPUS}
    site.call(f"POST /v1/alerts/{alert}/check-ins", answer, calling["secret"])
    page = site.open(person=site.person("Chief", "admin"), **PHONE)
    expect(page.get_by_role("link", name="Need help: 1. Not taken: 1.")).to_be_in_viewport()
    go(page, "Lockdown: Library")
    expect(tile(page, "Roll call", "Needs help")).to_have_text("1")
    go(page, "Open the roll call")
    expect(page.locator("tr", has_text="Joan")).to_contain_text("Library")

    page.get_by_label("Find a person").fill("zoe")
    press(page, "Search")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.get_by_role("link", name="+12025550111")).to_have_attribute("href", "tel:+12025550111")
    press(page, "Mark safe")
    press(page.get_by_role("dialog"), "Mark safe")
    expect(page.get_by_text("Marked by Chief")).to_be_visible()
    with page.expect_download() as download:
        go(page, "Export the silent")
    exported = download.value.path().read_text()
    assert "Al Other" in exported and "Zoë" not in exported
    press(page, "Ask again")
    press(page.get_by_role("dialog"), "Ask again")
    until(lambda: len(heard(site, silent, "notice")) == 2)


def test_the_roll_calls_map_has_a_call_for_help_that_comes_after_a_thousand_answers(site):
    alert = site.start().call("POST /v1/alerts", LOCKDOWN | {"check_in": True})["id"]
    with site.database() as database:
        rows = [(number, "safe", None) for number in range(1, 1101)] + [(1101, "help", 40.33)]
        database.executemany(
            "INSERT INTO check_ins (alert_id, who, status, name, lat, lon, at, is_listed)"
            " VALUES ((SELECT MAX(id) FROM alerts), ?, ?, 'Late', ?, -3.77, 0, 0)",
            rows,
        )
    page = site.open(f"/console#/help/{alert}", site.person("Rita", "responder"))
    expect(page.locator(".map .leaflet-tooltip")).to_contain_text("Late")


def test_an_update_does_not_undo_what_a_colleague_has_just_said(site):
    device = site.start().device()
    page, alert = open_alert(site, LOCKDOWN | {"translations": {}})
    press(page, "Update")
    site.call(f"POST /v1/alerts/{alert}/updates", {"body": "Leave by the north stairs."})
    page.get_by_role("dialog").get_by_label("Title").fill("Lockdown: Library, second floor")
    press(page.get_by_role("dialog"), "Send now")

    expect(page.get_by_role("dialog")).to_contain_text("The alert has changed")
    until(lambda: len(heard(site, device, "notice")) == 2)
    assert site.call(f"GET /v1/alerts/{alert}")["body"] == "Leave by the north stairs."


def test_a_lost_answer_says_that_the_alert_may_be_out_and_a_second_one_is_warned_of(site):
    site.start().device()
    add_building(site, "Library", CAMPUS)
    page = site.open(person=site.person("Officer", "publisher"), **PHONE)
    dialog = page.get_by_role("dialog")

    def lose_answer(route):
        route.fetch()
        route.abort()

    page.route("**/v1/alerts", lose_answer)
    go(page, "Lockdown")
    press(page, "Library")
    press(dialog, "Send now")
    expect(dialog).to_contain_text("it may or may not have gone out")
    page.keyboard.press("Escape")
    press(page, "Library")
    expect(dialog).to_contain_text("“Lockdown: Library” is in force already. Officer sent it")


def test_a_stopped_emergency_stays_on_the_first_screen_until_its_all_clear(site):
    site.start().device()
    page, alert = open_alert(site)
    until(lambda: site.pushes("notice"))
    press(page, "Stop sending")
    press(page.get_by_role("dialog"), "Stop sending")
    expect(page.get_by_text("It was stopped, and nobody has been told that it is over.")).to_be_visible()
    go(page, "Now")
    expect(page.get_by_text("Stopped, with no all-clear")).to_be_visible()

    site.call(f"POST /v1/alerts/{alert}/cancel", {"body": "It is over."})
    expect(page.get_by_text("No alert is in force.")).to_be_visible()


def test_whoever_cannot_see_the_roll_call_is_told_so_before_the_all_clear(site):
    site.start().device()
    alert = site.call("POST /v1/alerts", LOCKDOWN | {"check_in": True})["id"]
    page = site.open(f"/console#/alerts/{alert}", site.person("Officer", "publisher"))

    expect(page.get_by_text("Only responders and the first sender can see the answers.")).to_be_visible()
    press(page, "All clear…")
    expect(page.get_by_role("dialog")).to_contain_text("you cannot see their answers")
