"""What the pages show while the server refuses or ignores their reads."""

import pytest
from conftest import go
from playwright.sync_api import expect
from server import CAMPUS
from test_app import open_app

BUSY = "The server is busy"
RETRY_AFTER_SECONDS = 20


def refuse(status):
    headers = {"Retry-After": str(RETRY_AFTER_SECONDS)}
    return lambda route: route.fulfill(status=status, headers=headers, json={"detail": "Not now."})


def hold_up_all_but_the_feed(page, handler):
    page.route(lambda url: "/v1/" in url and "/v1/feed" not in url, handler)


def publish(site, body, **audience):
    alert = {"priority": 5, "body": body, "audience": audience or {"everyone": True}}
    return site.call("POST /v1/alerts", alert)["id"]


def publish_to_phone(site, page, body):
    return publish(site, body, devices=[page.evaluate("JSON.parse(localStorage['app.device']).id")])


def pass_the_pause(page):
    page.clock.fast_forward(2 * RETRY_AFTER_SECONDS * 1000)


@pytest.mark.parametrize("status", [429, 503])
def test_a_refused_app_keeps_its_alerts_shows_the_public_ones_and_tries_again(site, status):
    page = open_app(site.start())
    publish_to_phone(site, page, "Your room is flooded")
    fire = publish(site, "Fire in the library")
    page.reload()
    expect(page.get_by_role("button", name="Acknowledge")).to_have_count(2)

    site.call(f"POST /v1/alerts/{fire}/updates", {"body": "The fire has spread"})
    publish(site, "Gas leak")
    publish_to_phone(site, page, "Call the warden")
    page.clock.install()
    hold_up_all_but_the_feed(page, refuse(status))
    page.reload()
    for text in "Gas leak", "The fire has spread", "Your room is flooded":
        expect(page.get_by_text(text, exact=True)).to_be_visible()
    expect(page.get_by_text("Some alerts may be missing")).to_contain_text(BUSY)
    expect(page.get_by_text("There is no connection")).to_have_count(0)

    page.unroute_all()
    pass_the_pause(page)
    expect(page.get_by_text("Call the warden", exact=True)).to_be_visible()
    expect(page.get_by_text("Some alerts may be missing")).to_have_count(0)
    go(page, "More")
    expect(page.get_by_role("button", name="Stop alerts on this phone")).to_be_visible()


def test_an_emergency_and_the_call_for_help_wait_for_no_other_read(site):
    page = open_app(site.start(), site.person("Resident"))
    publish(site, "Gas leak")
    page.clock.install()
    hold_up_all_but_the_feed(page, lambda route: None)
    with page.expect_request("**/v1/feed?*") as feed:
        page.reload()
    expect(page.get_by_text("Gas leak")).to_be_visible()
    expect(page.get_by_role("button", name="Ask for help")).to_be_visible()
    assert not {"authorization", "cookie"} & feed.value.all_headers().keys()

    pass_the_pause(page)
    expect(page.get_by_text("Some alerts may be missing")).to_contain_text(BUSY)


def test_a_refused_console_says_so_and_comes_back_signed_in(site):
    page = site.start().open(person=site.person("Officer", "publisher"))
    page.clock.install()
    page.route("**/v1/people/me", refuse(429))
    page.reload()
    expect(page.get_by_text(BUSY)).to_be_visible()

    page.unroute_all()
    pass_the_pause(page)
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def test_a_refused_area_hides_no_other_and_is_drawn_later(site):
    page = site.start().open("/")
    refused = publish(site, "Flood", area=CAMPUS | {"radius": 500})
    publish(site, "Fire", area=CAMPUS | {"radius": 100})
    page.clock.install()
    page.route(f"**/{refused}/area", refuse(503))
    with page.expect_response(f"**/{refused}/area"):
        page.reload()
    areas = page.locator("#map path")
    expect(areas).to_have_count(1)

    page.unroute_all()
    pass_the_pause(page)
    expect(areas).to_have_count(2)
