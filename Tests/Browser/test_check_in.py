from conftest import go, press, visit
from playwright.sync_api import expect
from server import until
from test_app import HERE, PHONE, hand_over, open_app


def test_from_an_alert_to_help_to_a_responder_who_closes_it(site):
    phone = open_app(site.start())
    site.call(
        "POST /v1/alerts", {"priority": 5, "body": "Earthquake", "audience": {"everyone": True}, "check_in": True}
    )
    assert "Are you safe?" in hand_over(site, phone, "notice")[0][0]
    phone.locator(".notice").get_by_role("textbox", name="Name").fill("<b>Joan</b>")
    press(phone, "I need help")
    press(phone.get_by_role("alertdialog", name="Nobody can be reached"), "Go back")
    expect(phone.get_by_text("You asked for help.")).to_be_visible()

    desk = site.open(person=site.person("Rita", "responder"))
    expect(desk.locator("tbody").first).to_contain_text("<b>Joan</b>")
    expect(desk.get_by_role("link", name="41.00000, 2.00000")).to_be_visible()
    press(desk, "Take it")
    press(desk, "Close it")
    press(desk, "Save")
    expect(desk.get_by_text("Nobody waits for help.")).to_be_visible()
    go(desk, "Earthquake")
    expect(desk.locator(".tiles dd")).to_have_text(["1", "0", "0"])
    until(lambda: len(site.pushes("help_status")) == 3)
    phone.reload()
    expect(phone.get_by_text("Your request is closed")).to_be_visible()


def test_nobody_to_call_is_told_to_the_admin_beforehand_and_to_the_sender_with_the_number(site):
    desk = site.start(web_app={"emergency_number": "112"}).open(person=site.person("Ada", "admin"))
    go(desk, "Someone may go untold. Warnings: 1")
    expect(desk.get_by_text("would reach no responder")).to_be_visible()

    phone = open_app(site)
    press(phone, "Ask for help")
    press(phone, "Yes, get help")
    warning = phone.get_by_role("alertdialog", name="Nobody can be reached")
    expect(warning.get_by_role("link", name="Call 112")).to_have_attribute("href", "tel:112")
    press(warning, "Go back")

    site.programs["server"].kill()
    press(phone, "Ask for help")
    press(phone, "Yes, get help")
    expect(phone.get_by_role("alertdialog", name="Not sent yet")).to_contain_text("Call 112")


def test_an_alert_that_told_nobody_is_not_shown_as_sent(site):
    alert = site.start().call("POST /v1/alerts", {"priority": 5, "body": "Fire", "audience": {"topics": ["empty"]}})
    desk = site.open(f"/console#/alerts/{alert['id']}", site.person("Officer", "publisher"))
    expect(desk.get_by_text("Reached nobody")).to_be_visible()


def test_a_message_is_read_and_a_hazard_becomes_an_alert(site):
    officer = site.start().person("Officer", "publisher")
    page = site.open("/console#/messages", site.person("Resident"), geolocation=HERE, **PHONE)
    for opener, fields in [
        ("New message", {"Their email or username": officer["email"], "Message": "Hello"}),
        ("Report a hazard", {"What do you see?": "A fallen tree"}),
    ]:
        press(page, opener)
        for label, text in fields.items():
            page.get_by_role("dialog").get_by_label(label).fill(text)
        page.get_by_role("dialog").locator("[type=file]").set_input_files("Templates/web/shared/icon.png")
        press(page, "Send")
        expect(page.get_by_role("dialog")).to_have_count(0)
    site.device(location={"lat": 41, "lon": 2})

    desk = site.open("/console#/messages", officer)
    expect(desk.get_by_text("1 unread")).to_be_visible()
    press(desk, "Read")
    expect(desk.get_by_role("img", name="Photo")).to_have_js_property("naturalWidth", 512)
    desk.keyboard.press("Escape")
    expect(desk.get_by_text("1 unread")).to_have_count(0)
    visit(desk, "Review")
    press(desk, "Make an alert")
    press(desk, "Send")
    assert until(lambda: site.pushes("notice"))[0]["payload"]["aps"]["alert"]["body"] == "A fallen tree"
