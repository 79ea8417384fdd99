import time
from pathlib import Path

import pyotp
from conftest import go, press, visit
from playwright.sync_api import expect
from server import PASSWORD

PHONE = {"viewport": {"width": 360, "height": 740}}


def type_and_enter(page, label, text):
    page.get_by_label(label).fill(text)
    page.keyboard.press("Enter")


def test_a_locked_responder_sets_up_a_factor_on_the_help_page_and_then_signs_in_with_codes(site):
    rita = site.start(accounts={"second_factor": "staff"}).person("Rita", "responder")
    site.call("POST /v1/help-requests", {"name": "Joan"}, site.device()["secret"])
    page = site.open("/console#/help", rita, **PHONE)
    expect(page.get_by_role("alert")).to_contain_text("Someone may be waiting for help.")
    type_and_enter(page, "Your password", PASSWORD)
    expect(page.get_by_role("img", name="QR code")).not_to_have_js_property("naturalWidth", 0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    app = pyotp.parse_uri(page.get_by_role("link", name="Open in an authenticator app").get_attribute("href"))
    expect(page.locator("code")).to_have_text(app.secret)
    type_and_enter(page, "The code that the app shows", app.now())
    with page.expect_download() as download:
        go(page, "Download the codes")
    recovery_codes = page.locator("pre").inner_text().split()
    assert Path(download.value.path()).read_text().split()[1:] == recovery_codes
    expect(page.get_by_text("Your roles are locked")).to_have_count(0)
    press(page, "I have kept them")
    expect(page.locator("tbody")).to_contain_text("Joan Name not verified")

    press(page, "Sign out")
    page.get_by_label("Email or username").fill(rita["email"])
    type_and_enter(page, "Password", PASSWORD)
    expect(page.locator("[autocomplete=one-time-code]")).to_be_focused()
    type_and_enter(page, "recovery code", "0000-0000")
    expect(page.get_by_role("alert")).to_contain_text("The code is wrong")
    # A code works once, and the server also takes that of the next half minute.
    type_and_enter(page, "recovery code", app.at(int(time.time()) + app.interval))
    visit(page, "Account")
    press(page, "Turn it off")
    page.get_by_label("Your password").fill(PASSWORD)
    type_and_enter(page, "recovery code", recovery_codes[0])
    expect(page.get_by_role("link", name="Your roles are locked")).to_be_visible()


def test_an_older_session_is_unlocked_by_a_code_and_a_late_second_step_leads_back(site):
    officer = site.start(accounts={"second_factor": "staff"}).person("Officer", "publisher")
    page = site.open("/console#/second-step")
    type_and_enter(page, "recovery code", "123456")
    expect(page.get_by_role("alert")).to_contain_text("That took too long.")
    press(page, "Go back")
    page.get_by_label("Email or username").fill(officer["email"])
    type_and_enter(page, "Password", PASSWORD)
    expect(page.get_by_label("Your password")).to_be_visible()

    begun = site.call("POST /v1/second-factor", {"current_password": PASSWORD}, officer["token"])
    confirmed = site.call(
        "POST /v1/second-factor/confirm", {"code": pyotp.TOTP(begun["secret"]).now()}, officer["token"]
    )
    go(page, "Alerts")
    type_and_enter(page, "recovery code", confirmed["recovery_codes"][0])
    expect(page.get_by_text("No alerts match.")).to_be_visible()
