"""The web app on a bad day: an emergency, no network, a run that is interrupted, and what is reported."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from conftest import go, press, visit
from phone import Phone, add_place, at
from playwright.sync_api import expect
from server import CAMPUS, PASSWORD, until
from test_app import open_app

LOCKDOWN = {
    "priority": 5,
    "title": "Armed person",
    "body": "Leave the building. " * 60,
    "check_in": True,
    "nearest": "assembly_point",
    "audience": {"everyone": True},
}
HERE = {"lat": 41, "lon": 2}


def in_emergency(site):
    add_place(site.start(web_app={"emergency_number": "112"}), "assembly_point", "Car park", at(50, 0, HERE))
    page = open_app(site)
    alert = site.call("POST /v1/alerts", LOCKDOWN)["id"]
    until(lambda: site.pushes("notice"))
    page.reload()
    expect(page.get_by_role("button", name="I am safe")).to_be_visible()
    until(lambda: page.evaluate("async () => Boolean(await caches.match('/app'))"))
    return page, alert


def counts(site, alert):
    return site.call(f"GET /v1/alerts/{alert}/check-ins")["counts"]


def test_an_emergency_takes_the_whole_first_screen(site):
    page, alert = in_emergency(site)
    for words in "Emergency", "Armed person", "Show the way: Assembly point", "I am safe", "I need help":
        expect(page.get_by_text(words, exact=True)).to_be_in_viewport(ratio=1)
    for words in "Torch", "Sign in":
        expect(page.get_by_text(words, exact=True)).not_to_be_in_viewport()

    go(page, "Show the way: Assembly point")
    expect(page.locator(".lead")).to_contain_text("Car park50 m N")
    expect(page.locator(".banner")).to_contain_text("Armed person")
    site.call(f"POST /v1/alerts/{alert}/cancel", {"body": "It is over."})
    page.goto(site.url + "/app")
    expect(page.get_by_text("All clear", exact=True)).to_be_in_viewport()
    expect(page.locator(".emergency")).to_have_count(0)


def test_a_call_for_help_made_offline_is_kept_through_a_reload_and_arrives_later(site):
    page, alert = in_emergency(site)
    site.stop()
    press(page, "I am safe")
    expect(page.get_by_text("Not sent yet: I am safe")).to_be_in_viewport()
    press(page, "I need help")
    warning = page.get_by_role("alertdialog", name="Not sent yet")
    expect(warning.get_by_role("link", name="Call 112")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Not sent yet: I need help")).to_be_in_viewport()
    expect(page.locator(".first-screen").get_by_role("link", name="Call 112")).to_be_in_viewport()
    expect(page.get_by_text("You asked for help.")).to_have_count(0)

    site.serve()
    expect(page.get_by_text("You asked for help.")).to_be_visible()
    expect(page.get_by_text("Not sent yet")).to_have_count(0)
    assert counts(site, alert) == {"help": 1, "safe": 0, "silent": 0}
    [request] = site.call("GET /v1/help-requests")["items"]
    assert request["location"]["lat"] == 41

    until(lambda: site.pushes("help_status"))
    page.reload()
    expect(page.locator(".first-screen h1")).to_have_text("Armed person")
    expect(page.locator(".first-screen .problem").get_by_role("link", name="Call 112")).to_be_in_viewport()


def test_the_worker_sends_an_answer_while_the_app_is_closed_and_the_app_does_not_send_it_again(site):
    page, alert = in_emergency(site)
    worker = page.context.service_workers[0]
    site.stop()
    press(page, "I am safe")
    until(lambda: page.evaluate("async () => (await (await caches.open('outbox')).keys()).length"))
    page.goto("about:blank")
    site.serve()
    worker.evaluate("""() => new Promise((done) =>
        dispatchEvent(Object.assign(new Event('sync'), { tag: 'outbox', waitUntil: done })))""")
    assert counts(site, alert)["safe"] == 1

    sent = []
    page.on("request", lambda request: request.url.endswith("/check-ins") and sent.append(request))
    page.goto(site.url + "/app")
    expect(page.get_by_text("You answered that you are safe.")).to_be_visible()
    assert sent == []


def test_a_hazard_goes_to_publishers_and_once_confirmed_to_those_nearby(site):
    officer, student = site.start().person("Officer", "publisher"), site.person("Student")
    site.device(officer["token"])
    near, far = site.device(location=at(100, 0)), site.device(location=at(900, 0))
    page = Phone(site, "/app#/around", CAMPUS).page
    go(page, "Sign in")
    page.get_by_label("Email or username").fill(student["email"])
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_role("button", name="Torch")).to_be_visible()
    go(page, "Around me")
    press(page, "Report a hazard")
    page.get_by_label("What do you see?").fill("A cable is down.")
    press(page, "Send")
    assert "A cable is down." in until(lambda: site.pushes("hazard"))[0]["payload"]["aps"]["alert"]["body"]
    assert site.pushes("notice") == []

    desk = site.open("/console#/review", officer)
    press(desk, "Confirm, and tell those nearby")
    press(desk.get_by_role("dialog"), "Send now")
    told = [push["token"] for push in until(lambda: site.pushes("notice"))]
    assert near["token"] in told and far["token"] not in told
    until(lambda: site.call("GET /v1/hazards")["items"] == [])


def test_disasters_are_nearby_or_worldwide_and_a_far_one_is_no_emergency_here(site):
    def ingest(name, point):
        area = f"<area><circle>{point['lat']},{point['lon']} 5</circle></area>"
        info = f"<info><event>{name}</event><severity>Severe</severity>{area}</info>"
        cap = f"<alert><identifier>{name}</identifier>{info}</alert>"
        site.call("POST /v1/ingest", cap.encode())

    site.start()
    ingest("Cyclone", {"lat": -18, "lon": 178})
    phone = Phone(site, "/app", CAMPUS, permissions=["geolocation", "clipboard-read", "clipboard-write"])
    page = phone.page
    press(page.locator(".card.notice", has_text="Cyclone"), "Share")
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert f"{site.url}/alerts/" in page.evaluate("navigator.clipboard.readText()")
    expect(page.locator(".emergency")).to_have_count(0)

    ingest("Flood", at(3000, 0))
    go(page, "Around me")
    expect(page.locator("summary")).to_have_text(["Flood"])
    phone.lose_network()
    expect(page.locator("summary")).to_have_text(["Flood"])
    press(page, "Worldwide")
    expect(page.locator("summary")).to_have_count(2)


def test_feedback_reaches_the_operator_with_an_error_report(site):
    admin = site.start().person("Operator", "admin")
    site.device(admin["token"])
    page = Phone(site, "/app#/more").page
    press(page, "Send feedback")
    page.get_by_label("Message").fill("<b>The map</b> is blank.")
    page.get_by_label("This reports an error").check()
    press(page, "Send")
    assert until(lambda: site.pushes("feedback"))

    desk = site.open(person=admin)
    visit(desk, "Feedback")
    expect(desk.locator("tbody")).to_contain_text("<b>The map</b> is blank.")
    expect(desk.locator("pre")).to_contain_text("360×740")
    press(desk, "Remove")
    expect(desk.get_by_text("Nobody has written.")).to_be_visible()


def test_the_torch_uses_the_flash_where_there_is_one(site):
    page = Phone(site.start(), "/app").page
    page.evaluate("""() => {
        MediaDevices.prototype.getSupportedConstraints = () => ({ torch: true });
        MediaStreamTrack.prototype.getCapabilities = () => ({ torch: true });
        MediaStreamTrack.prototype.applyConstraints = async function (wish) {
            Object.assign(window, { wish, track: this });
        };
    }""")
    press(page, "Torch")
    expect(page.locator(".torch.flash")).to_be_visible()
    assert page.evaluate("wish") == {"advanced": [{"torch": True}]}
    press(page, "Touch to turn off")
    until(lambda: page.evaluate("track.readyState") == "ended")


# Each stride is dated a minute after the one before, and speech is written down.
RUNNER = """
    navigator.geolocation.watchPosition = (note) => { window.stride = note; return 1; };
    speechSynthesis.speak = ({ text }) => localStorage.setItem('spoken', text);
"""


def stride(page, number, start):
    point = at(number * 300, 0)
    coords = {"latitude": point["lat"], "longitude": point["lon"], "accuracy": 5, "altitude": None}
    until(lambda: page.evaluate("Boolean(window.stride)"))
    page.evaluate("(fix) => stride(fix)", {"coords": coords, "timestamp": start + number * 60_000})


def test_a_run_starts_without_a_network_speaks_its_splits_and_loses_nothing_on_a_reload(site):
    runner = site.start().person("Runner")
    phone = Phone(site, "/app#/run", person=runner)
    page = phone.page
    page.add_init_script(RUNNER)
    expect(page.get_by_role("button", name="Start a run")).to_be_visible()
    phone.lose_network()
    press(page, "Start a run")
    page.get_by_label("Their email or username").fill("friend@example.org")
    press(page, "Start")
    expect(page.get_by_text("Your contact does not know of this run")).to_be_visible()
    start = page.evaluate("Date.now()") - 600_000
    for number in range(3):
        stride(page, number, start)
    page.reload()
    for number in range(3, 5):
        stride(page, number, start)

    expect(page.locator(".tiles")).to_contain_text("Distance1.2 kmDuration04:00")
    expect(page.locator(".map path").first).to_be_attached()
    assert page.evaluate("localStorage.spoken") == "Kilometre 1: 3 minutes, 20 seconds."
    press(page, "Finish")
    expect(page.get_by_text("Not sent yet: Run")).to_be_visible()
    site.serve()
    [run] = until(lambda: site.call("GET /v1/runs", key=runner["token"])["items"])
    assert (round(run["distance"]), run["duration"]) == (1200, 240)


@pytest.mark.parametrize("locale, scheme", [("en-GB", "light"), ("es-ES", "dark")])
def test_every_page_of_the_app_fits_a_phone_and_axe_finds_nothing_serious(site, locale, scheme):
    person = site.start(web_app={"emergency_number": "112"}).person("Student")
    exit_id = add_place(site, "exit", "East door", at(0, 20), building="Library", floor="0", groups=["student"])
    add_place(site, "exit", "Stairs", at(0, -20), building="Library", floor="1")
    site.call(f"PUT /v1/guides/{exit_id}/en/adult", {"title": "East door", "steps": ["Push the bar.", "Walk."]})
    site.call("POST /v1/people/me/bookmarks", at(90, 0) | {"name": "Home", "home": True}, person["token"])
    page = Phone(site, "/app", CAMPUS, person, locale=locale, color_scheme=scheme).page

    def check(path, selector):
        page.goto(f"{site.url}/app#/{path}")
        expect(page.locator(selector).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        violations = Axe().run(page).response["violations"]
        assert [
            (found["id"], found["nodes"][0]["html"])
            for found in violations
            if found["impact"] in ("serious", "critical")
        ] == [], path

    pages = {"": ".taps a[href*=exit]", "way": "select", "way/kind/exit": ".warning", "guide": ".gallery"}
    pages |= {f"guide/{exit_id}": ".one-step", "around": ".map", "more": ".taps", "run": ".map", "sign-in": "form"}
    for path, selector in pages.items():
        check(path, selector)
    page.goto(f"{site.url}/app#/way/kind/exit")
    press(page, "0")
    check("way/kind/exit", ".big-arrow")
    code = site.call("POST /v1/people/me/pairing-codes", {}, person["token"])["code"]
    site.call("POST /v1/care-links", {"code": code}, site.person("Carer")["token"])
    page.reload()
    for path, selector in {"": ".three", "home": ".big-arrow", "where": ".map"}.items():
        check(path, selector)
    site.call("POST /v1/alerts", LOCKDOWN | {"nearest": "exit"})
    page.reload()
    check("", ".emergency")
