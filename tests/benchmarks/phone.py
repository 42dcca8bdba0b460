"""A player's inventory in Chromium, over a slow link."""

import random
from statistics import median

from tests.benchmarks.pages import serving
from tests.benchmarks.timing import row
from tests.browser.driver import chromium

SLOW_LINK = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 1_600_000 / 8,
    "uploadThroughput": 750_000 / 8,
}
# Presses a button, and gives the seconds until the frame after its answer has been painted.
PRESS = """(button) => new Promise((resolve) => {
  const start = performance.now();
  const stop = () => resolve((performance.now() - start) / 1000);
  const afterPaint = () => requestAnimationFrame(() => setTimeout(stop));
  document.addEventListener("htmx:afterSettle", afterPaint, { once: true });
  button.click();
})"""
SYLLABLES = ["ba", "chu", "dra", "ee", "gar", "ish", "lu", "mon", "nix", "pi", "saur", "to", "wig"]


def export():
    """Returns a scanner's export of 1,722 Pokémon of 180 kinds, with no current HP."""
    rng = random.Random(1)
    names = ["".join(rng.sample(SYLLABLES, 3)).title() for _ in range(180)]
    lines = ["Name,Form,CP,HP,IV Avg,Weight,Height,Lucky,Shadow/Purified"]
    for _ in range(1722):
        cells = [
            rng.choice(names),
            rng.choices(["", "Normal", "Alola"], [10, 10, 1])[0],
            rng.randint(10, 4000),
            rng.randint(10, 250),
            f"{rng.randint(0, 45) / 0.45:.1f}",
            f"{rng.uniform(1, 200):.2f}kg",
            f"{rng.uniform(0.2, 3):.2f}m",
            rng.choices([0, 1], [20, 1])[0],
            rng.choices([0, 1, 2], [20, 2, 1])[0],
        ]
        lines.append(",".join(map(str, cells)))
    return "\n".join(lines).encode()


class SlowLink:
    """Slows a page's requests, and notes the bytes of each answer with its headers."""

    def __init__(self, page):
        self.sizes = []
        session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", SLOW_LINK)
        session.on("Network.requestWillBeSent", self.note_redirect)
        session.on("Network.loadingFinished", self.note)

    def note(self, answer):
        self.sizes.append(answer["encodedDataLength"])

    def note_redirect(self, request):
        if "redirectResponse" in request:
            self.note(request["redirectResponse"])


def kilobytes(size):
    return f"{size / 1000:.1f} kB"


def phone(folder):
    with serving(folder) as served, chromium() as browser:
        served.upload("inventory", "export", export())
        address = served.site.url + served.paths["inventory", "export"]
        context = browser.new_context(viewport={"width": 390, "height": 844})
        for cookie in served.owner.cookies:
            context.add_cookies([{"name": cookie.name, "value": cookie.value, "url": address}])
        page = context.new_page()
        link = SlowLink(page)

        sent = page.goto(address, wait_until="networkidle").request.sizes()
        page.locator("#row-100").wait_for()
        size = sent["responseHeadersSize"] + sent["responseBodySize"]
        row("Bytes for a page of an export", kilobytes(size), None, "")
        row("Bytes for a first visit", kilobytes(sum(link.sizes)), None, f"{len(link.sizes)} files")

        times, sizes = [], []
        for _ in range(9):
            page.locator("[id^=faint-]").first.evaluate(PRESS)
            link.sizes.clear()
            times.append(page.locator("button[id^=heal-]").evaluate(PRESS))
            assert not page.locator("button[id^=heal-]").count()
            sizes.append(sum(link.sizes))
        work = "Heal, until redrawn, at 1.6 Mbit/s and 150 ms"
        row(work, float(median(times)), None, kilobytes(median(sizes)))
