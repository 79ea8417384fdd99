"""The guide that needs no touch, the manuals, and that the phone's answers are the server's."""

import random
from pathlib import Path
from urllib.parse import urlencode

from conftest import go, press
from phone import UPRIGHT, Phone, add_place, at, rectangle
from playwright.sync_api import expect
from server import CAMPUS

ASK_PHONE = """async ([question, ...values]) => {
    const names = ['bundle', 'facing', 'geodesy', 'place-search'];
    const modules = await Promise.all(names.map((name) => import(`/assets/app/${name}.js`)));
    const app = Object.assign({}, ...modules);
    const { places, guides } = await app.loadAtlas();
    const ids = (found) => found.map(({ id }) => id);
    const answers = {
        nearest: (here, kind) => app.nearestFirst(places.filter((place) => place.kind === kind), here).slice(0, 5)
            .map((place) => [place.id, app.distance(here, place), app.bearing(here, place)]),
        facing: (here, heading) => {
            const place = app.facedPlace(places, here, heading);
            return place ? ids([place, ...app.exhibitsIn(places, place)]) : [];
        },
        search: (text) => ids(app.matching(places, text)),
        serving: (here, words) => ids(app.nearestFirst(app.serving(places, words), here)),
        guide: (subject, language, level) => app.bestGuide(guides.get(subject), language, level).title,
    };
    return answers[question](...values);
}"""


def add_exhibit(site, name, point=None, /, media=(), **details):
    place = add_place(site, "exhibit", name, point, **details)
    site.call(f"PUT /v1/guides/{place}/en/adult", {"title": name, "text": f"About {name}.", "media": list(media)})
    return place


def test_the_guide_follows_what_the_visitor_faces_without_a_touch_or_a_network(site):
    photo = site.start().call("POST /v1/guide-media", Path("Templates/web/shared/icon.png").read_bytes())["id"]
    add_exhibit(site, "Savannah", outline=rectangle(5, -20, 45, 20), site="Africa", media=[{"id": photo}])
    add_exhibit(site, "Zebra", at(30, 0), site="Africa")
    add_exhibit(site, "Pond", outline=rectangle(-45, -20, -5, 20), site="Wetlands")
    add_exhibit(site, "Owls", outline=rectangle(-45, 100, -5, 140), site="Wetlands")
    phone = Phone(site, "/app#/guide", CAMPUS)
    page = phone.page
    phone.lose_network(f"/v1/guide-media/{photo}")
    titles = page.locator("article h2")

    phone.face(0, UPRIGHT)
    expect(titles).to_have_text(["Savannah", "Zebra"])
    expect(page.locator("article img")).to_have_js_property("naturalWidth", 512)
    phone.face(180)
    expect(titles).to_have_text(["Pond"])
    phone.walk_to(at(0, 120))
    expect(titles).to_have_text(["Owls"])

    africa = page.locator("section", has=page.get_by_role("heading", name="Africa"))
    expect(africa.get_by_role("link")).to_have_text(["Savannah", "Zebra"])
    expect(africa.locator("img")).to_have_count(1)
    page.get_by_label("Search by name").fill("zébra")
    expect(page.locator(".items li")).to_contain_text("Zebra 124 m W")
    expect(page.locator(".leaflet-tooltip", has_text="Zebra")).to_be_visible()


def test_a_manual_has_one_step_to_a_screen_and_a_role_is_chosen_from_a_list(site):
    desk = site.start().open("/console#/map", site.person("Officer", "publisher"))
    desk.get_by_label("Short name").fill("choking")
    press(desk, "Add a manual")
    desk.get_by_label("Title").fill("Choking")
    desk.get_by_label("Steps").fill("Ask them to cough.\n\nCall for help.")
    press(desk, "Save")
    expect(desk.get_by_role("dialog")).to_have_count(0)
    add_place(site, "health_centre", "Clinic", at(50, 0), groups=["student"])
    add_place(site, "health_centre", "Mutual", at(90, 0), groups=["staff+mutual"])
    page = Phone(site, "/app", CAMPUS).page

    go(page, "Choking")
    expect(page.locator(".one-step")).to_have_text("Step 1 of 2Ask them to cough.")
    press(page, "Next")
    expect(page.locator(".one-step")).to_have_text("Step 2 of 2Call for help.")

    go(page, "Way")
    page.get_by_label("Your role").select_option("staff")
    expect(page.get_by_text("There are no places.")).to_be_visible()
    page.get_by_label("Your insurance").select_option("mutual")
    expect(page.locator(".items li")).to_contain_text("Mutual 90 m N")


def test_the_phone_answers_from_the_bundle_as_the_server_does(site):
    chance = random.Random(7)
    site.start(rate_limits={"exempt": ["127.0.0.1"]})
    names = ["Café Núria", "Łódź room", "CAFE", "Sala d’estudi", "Øst", "Йога", "Straße"]
    groups = [["student"], ["staff+Mútua"], ["staff", "guest"], []]

    def somewhere():
        return at(chance.uniform(-150, 150), chance.uniform(-150, 150))

    for _ in range(40):
        add_place(
            site, chance.choice(["exit", "toilet"]), chance.choice(names), somewhere(), groups=chance.choice(groups)
        )
    for south in range(-150, 150, 60):
        for west in range(-150, 150, 60):
            add_exhibit(
                site,
                "Pen",
                outline=rectangle(south, west, south + chance.uniform(20, 55), west + chance.uniform(20, 55)),
            )
            add_exhibit(site, chance.choice(names), somewhere())
    for edition in "en/adult", "es-MX/expert", "es-MX/child", "fr/child", "en/student":
        site.call(f"PUT /v1/guides/aid/{edition}", {"title": edition})
    page = Phone(site, "/app").page

    def phone(*question):
        return page.evaluate(ASK_PHONE, list(question))

    def server(path, **query):
        return site.call(f"GET /v1/{path}?{urlencode(query)}")

    def ids(places):
        return [place["id"] for place in places]

    faced = 0
    for _ in range(150):
        here, heading = somewhere(), chance.uniform(0, 360)
        facing = server("places/facing", heading=heading, **here)
        assert phone("facing", here, heading) == ids([facing["place"], *facing["exhibits"]] if facing["place"] else [])
        faced += bool(facing["place"])
    assert 50 < faced < 150
    for _ in range(20):
        here = somewhere()
        nearest = server("places/nearest", kind="exit", limit=5, **here)["items"]
        for (found, metres, bearing), place in zip(phone("nearest", here, "exit"), nearest, strict=True):
            assert found == place["id"]
            assert abs(metres - place["distance"]) < 1e-6 and abs(bearing - place["bearing"]) < 1e-6
    for text in "cafe", "NURIA café", "lodz", "d'estudi", "ost", "иога", "йога", "straße", "nothing":
        assert phone("search", text) == ids(server("places", search=text, limit=1000)["items"]), text
    for role, insurance in ("student", "none"), ("STAFF", "mutua"), ("guest", "mútua"):
        serving = server("places/serving", role=role, insurance=insurance, limit=1000, **CAMPUS)["items"]
        assert phone("serving", CAMPUS, [role, insurance]) == ids(serving)
    for language in "en", "es", "ca":
        for level in "child", "adult", "student", "advanced", "expert":
            assert (
                phone("guide", "aid", language, level) == server("guides/aid", language=language, level=level)["title"]
            )
