"""A served site: pages, imports and downloads over HTTP."""

import random
import re
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import datetime
from functools import partial
from http.client import HTTPConnection
from itertools import count
from multiprocessing import Event, Process
from statistics import quantiles

from tests import samples
from tests.benchmarks.commands import PEERS
from tests.benchmarks.timing import faster, fetcher, medians, row, timed, within
from tests.site import Site, free_port, wait_until

SIZES = [100_000, 10_000]
VIEWS = {
    "inventory": {
        "first": "",
        "last": "?page=last",
        "filtered": "?status=hurt",
        "searched": "?q=flabebe",
    },
    "campus": {"first": "", "last": "?page=last", "searched": "?q=hall+12"},
}


def poll(port, link, seen, pages, every, started):
    connections, start = [HTTPConnection("127.0.0.1", port) for _ in range(pages)], time.monotonic()
    for turn in range(pages * 20):
        time.sleep(max(start + turn * every / pages - time.monotonic(), 0))
        connections[turn % pages].request("GET", link, headers={"Lineup-Seen": seen})
        with connections[turn % pages].getresponse() as response:
            assert (response.status, response.read()) == (204, b"")
        if turn == pages:
            started.set()


@contextmanager
def serving(folder):
    site = Site(folder)
    try:
        yield Served(site.start(workers=2))
    finally:
        site.stop()


def datasette(folder):
    with serving(folder) as served:
        served.upload("inventory", 10_000, samples.pokemon_csv(10_000))
        served.against_datasette()


def growth(folder):
    with serving(folder) as served:
        served.imports_and_downloads()
        served.growth()
        served.sorts()
        served.campus_against_inventory()


def load(folder):
    with serving(folder) as served:
        served.upload("inventory", 10_000, samples.pokemon_csv(10_000))
        served.polling()
        served.load()


class Served:
    def __init__(self, site):
        self.site = site
        self.owner = site.owner()
        self.paths = {}

    def fetcher(self, job, size, suffix="", expect=""):
        return fetcher(
            self.site.port, self.paths[job, size] + suffix, self.owner.cookie_header, expect
        )

    def upload(self, job, size, data):
        answer = self.owner.post(f"/{job}/import/", file=data)
        assert answer.status == 200
        assert "import" not in answer.path
        self.paths[job, size] = answer.path

    def imports_and_downloads(self):
        for job, sample in samples.BY_JOB.items():
            uploads = [partial(self.upload, job, size, sample(size)) for size in SIZES]
            within(f"Import, {job}, 100,000 against 10,000", *medians(*uploads, rounds=3))
            for ending in ["txt", "csv", "json", "xlsx"]:
                downloads = [self.fetcher(job, size, f"export.{ending}") for size in SIZES]
                times = medians(*downloads, rounds=3 if ending == "xlsx" else 9)
                within(f"Download, {job}, {ending}", *times)
        both = (self.fetcher("inventory", 100_000, f"export.{end}") for end in ["xlsx", "csv"])
        within("Download 100,000 Pokémon, XLSX against CSV", *medians(*both, rounds=5))

    def polling(self, pages=200, every=3):
        """Open pages of one shared episode ask as live.js does, from a process of their own."""
        path = self.owner.post("/talkshow/import/", text="Maple 30 250").path
        link = re.search(r'value="http://[^/]+([^"]+)"', self.owner.post(path + "share/").text)[1]
        seen = re.search(r'data-seen="([^"]+)"', self.owner.get(link).text)[1]
        page = self.fetcher("inventory", 10_000)
        (idle,) = medians(page, rounds=500)
        started = Event()
        pollers = Process(target=poll, args=[self.site.port, link, seen, pages, every, started])
        pollers.start()
        assert started.wait(30)
        (busy,) = medians(page, rounds=500)
        assert pollers.is_alive()
        pollers.terminate()
        within(f"Inventory page with {pages} shared pages polling, against idle", busy, idle)

    def growth(self):
        for job, views in VIEWS.items():
            expect = 'class="position"' if job == "inventory" else 'class="status"'
            for name, query in views.items():
                pages = [self.fetcher(job, size, query, expect) for size in SIZES]
                times = medians(*pages, rounds=100, before=self.write)
                within(f"Page after a write, {job}, {name}, 100,000 against 10,000", *times)

    def sorts(self):
        rng, lines = random.Random(1), ["Name,CP,IV,HP"]
        for _ in range(100_000):
            figures = rng.randint(10, 4000), rng.randint(0, 1000) / 10, rng.randint(10, 400)
            lines.append(",".join(map(str, [rng.choice(samples.SPECIES), *figures])))
        self.upload("inventory", "export", "\n".join(lines).encode())
        default = self.fetcher("inventory", "export", expect='id="row-100"')
        for sort in ["cp", "iv", "name"]:
            page = self.fetcher("inventory", "export", f"?sort={sort}", 'id="row-100"')
            work = f"First page of 100,000 by {sort}, against the specified order"
            within(work, *medians(page, default, rounds=100, before=self.write))

    def write(self):
        """Moves every result's `changed_at`, as a write does, so that no page is cached."""
        with closing(sqlite3.connect(self.site.data / "lineup.sqlite3")) as db, db:
            for table in ["inventory_inventory", "campus_notebook"]:
                db.execute(f"UPDATE {table} SET changed_at = ?", [str(datetime.now())])

    def campus_against_inventory(self):
        jobs = ["campus", "inventory"]
        uploads = [partial(self.upload, job, 100_000, samples.BY_JOB[job](100_000)) for job in jobs]
        within("Import 100,000, campus against inventory", *medians(*uploads, rounds=3))
        work = "First page of 100,000, campus against inventory"
        within(work, *medians(*(self.fetcher(job, 100_000) for job in jobs), rounds=100))
        self.changing_a_note()
        for phrase in ["repainted", "施工中"]:
            self.owner.post(self.paths["campus", 100_000] + "phrases/add/", phrase=phrase)
        campus = self.fetcher("campus", 100_000, expect="<mark>repainted")
        times = medians(campus, self.fetcher("inventory", 100_000), rounds=100)
        within(f"{work}, with two extra phrases", *times)

    def changing_a_note(self):
        self.upload("campus", 100, samples.notes_text(100))

        def changer(size):
            path, turns = self.paths["campus", size], count()
            note = re.search(r'id="show-(\d+)"', self.owner.get(path).text)[1]
            # It leads on to a page that reads no notes, so that the change alone is timed.
            sent = {"place": "Hall", "next": "/accounts/tokens/"}

            def change():
                comment = f"under construction, week {next(turns)}"
                answer = self.owner.post(f"{path}notes/{note}/", comment=comment, **sent)
                assert answer.path == sent["next"]

            return change

        times = medians(changer(100_000), changer(100), rounds=20)
        within("Changing a note, among 100,000 against 100", *times)

    def against_datasette(self):
        database, port = self.site.folder / "peer.db", free_port()
        lines = samples.pokemon_csv(10_000).decode().splitlines()[1:]
        with closing(sqlite3.connect(database)) as db, db:
            db.execute("CREATE TABLE pokemon (name, current_hp INT, max_hp INT, sort_key INT)")
            db.executemany(
                "INSERT INTO pokemon VALUES (?1, ?2, ?3, (?2 = ?3) * 1e8 + ?2 * 1e4 + ?3)",
                (line.split(",") for line in lines),
            )
            db.execute("CREATE INDEX by_key ON pokemon (sort_key)")
        command = [PEERS / "datasette", "-i", database, "-p", str(port)]
        command += ["--setting", "suggest_facets", "off"]
        path = "/peer/pokemon?_sort=sort_key&_size=100&_nocount=1&_nofacet=1"

        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, stdout=quiet, stderr=quiet) as peer:
            try:
                wait_until(lambda: fetcher(port, path)() is None)
                ours = self.fetcher("inventory", 10_000, expect='id="row-100"')
                theirs = fetcher(port, path, expect="Unown")
                # Each of our visits follows one of the peer's, as each of its visits follows ours.
                first, peers, again, _ = medians(
                    ours, theirs, ours, theirs, rounds=300, before=self.write
                )
            finally:
                peer.terminate()
        faster("Inventory page, 100 rows of 10,000, against Datasette", again, peers)
        faster("The same, on the first visit after a write", first, peers)

    def load(self, clients=16, seconds=10):
        deadline = time.monotonic() + seconds

        def client(_):
            fetch, times, errors = self.fetcher("inventory", 10_000), [], 0
            while time.monotonic() < deadline:
                try:
                    times.append(timed(fetch))
                except (AssertionError, OSError):
                    fetch, errors = self.fetcher("inventory", 10_000), errors + 1
            return times, errors

        with ThreadPoolExecutor(clients) as pool:
            results = list(pool.map(client, range(clients)))
        times = [each for times, _ in results for each in times]
        errors = sum(errors for _, errors in results)
        figures = (
            f"{len(times) / seconds:.0f} a second, p99 {quantiles(times, n=100)[98] * 1000:.0f} ms"
        )
        row(f"{clients} clients for {seconds} s", figures, "", f"{errors} errors")
