"""The service worker reports each push that it has shown."""

from server import until
from test_app import hand_over, open_app

KEPT_RECEIPTS = """async () => {
    const keys = await (await caches.open('device')).keys();
    return keys.filter((key) => key.url.includes('/receipts/')).length;
}"""


def publish(site):
    alert = site.call("POST /v1/alerts", {"priority": 5, "body": "Fire", "audience": {"everyone": True}})
    until(lambda: any(push["payload"]["tocsin"]["id"] == alert["id"] for push in site.pushes("notice")))
    return alert["id"]


def counts(site, alert):
    return site.call(f"GET /v1/alerts/{alert}")["counts"]


def worker_of(page):
    return until(lambda: page.evaluate("1") and page.context.service_workers)[0]


def test_a_push_is_shown_without_its_receipt_and_the_next_push_reports_both(site):
    page = open_app(site.start())
    worker = worker_of(page)
    worker.evaluate("""() => {
        self.realFetch = fetch;
        self.refusals = 0;
        self.fetch = async (address, request) => {
            if (!String(address).endsWith('/receipt')) return realFetch(address, request);
            refusals += 1;
            return new Response('', { status: 503 });
        };
    }""")
    first = publish(site)
    assert hand_over(site, page, "notice") == [["Fire", ""]]
    until(lambda: worker.evaluate("refusals"))
    assert counts(site, first)["received"] == 0

    worker.evaluate("() => { self.fetch = realFetch; }")
    second = publish(site)
    hand_over(site, page, "notice")
    until(lambda: counts(site, first)["received"] == 1 and counts(site, second)["received"] == 1)
    until(lambda: page.evaluate(KEPT_RECEIPTS) == 0)
    assert counts(site, second)["acknowledged"] == 0


def test_an_install_whose_worker_lacks_the_secret_reports_at_the_next_visit(site):
    page = open_app(site.start())
    page.evaluate("caches.delete('device')")
    alert = publish(site)
    hand_over(site, page, "notice")
    until(lambda: page.evaluate(KEPT_RECEIPTS) == 1)
    assert counts(site, alert)["received"] == 0
    page.reload()
    until(lambda: counts(site, alert)["received"] == 1)


def test_a_push_that_cannot_be_shown_is_not_reported(site):
    page = open_app(site.start())
    alert = publish(site)
    outcome = worker_of(page).evaluate(
        """(push) => new Promise((done) => {
            registration.showNotification = () => Promise.reject(new Error('No permission'));
            const waitUntil = (handling) => done(handling.then(() => 'shown', (error) => error.message));
            dispatchEvent(Object.assign(new Event('push'), { data: { json: () => push }, waitUntil }));
        })""",
        site.pushes("notice")[0]["payload"],
    )
    assert outcome == "No permission"
    assert page.evaluate(KEPT_RECEIPTS) == 0
    assert counts(site, alert)["received"] == 0
