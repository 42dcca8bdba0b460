"""Whole processes: saving a large file, and printing a small one."""

import shutil
from itertools import count

from tests import samples
from tests.benchmarks.timing import faster, medians, process, row, timed, within
from tests.site import ROOT, Site, peak_megabytes

PEERS = ROOT / ".bench" / "bin"


def saving(folder):
    """Returns a file of 100,000 Pokémon, and a function that gives a migrated, empty site."""
    source = folder / "pokemon.csv"
    source.write_bytes(samples.pokemon_csv(100_000))
    site, serial = Site(folder / "save"), count()
    site.run("migrate")

    def fresh_site():
        fresh = Site(folder / f"save{next(serial)}")
        shutil.copytree(site.data, fresh.data)
        return fresh

    return source, fresh_site


def save_to(site, source):
    process(site.command("sort_inventory", "--save", source), site.env)()


def save(folder):
    source, fresh_site = saving(folder)
    serial = count()

    def sqlite_utils():
        tool, database = PEERS / "sqlite-utils", folder / f"peer{next(serial)}.db"
        options = ["--csv", "--silent", "--no-detect-types", "--batch-size", "10000"]
        process([tool, "insert", database, "pokemon", source, *options])()
        process([tool, "create-index", database, "pokemon", "current_hp", "max_hp"])()

    ours, theirs = medians(lambda: save_to(fresh_site(), source), sqlite_utils, rounds=7)
    faster("Save 100,000 rows, against sqlite-utils", ours, theirs)
    status, peak = peak_megabytes(fresh_site(), "sort_inventory", "--save", source)
    assert status == 0
    row("The same, peak memory", f"{peak:.0f} MB", None, "")


def import_export(folder):
    source, fresh_site = saving(folder)
    (ours,) = medians(lambda: save_to(fresh_site(), source), rounds=3)
    script = ROOT / "tests" / "benchmarks" / "import_export_peer.py"
    theirs = timed(process([PEERS / "python", script, folder / "import-export.db", source]))
    faster("Save 100,000 rows, against django-import-export", ours, theirs)


def commands(folder):
    start_up(folder)
    workbook_against_csv(folder)


def start_up(folder):
    site = Site(folder / "start-up")
    entry = "{}: is now under construction here"
    places = [f"Hall of {chr(65 + n // 26)}{chr(97 + n % 26)}".ljust(29, "x") for n in range(225)]
    largest = {
        "running_order": samples.guests_text(1000),
        "sort_inventory": ("100\n" + "".join(f"Eevee {n} 999\n" for n in range(100))).encode(),
        "construction_sites": "\n".join(
            ", ".join(map(entry.format, places[at : at + 15])) for at in range(0, 225, 15)
        ).encode(),
    }
    for command, data in largest.items():
        (folder / command).write_bytes(data)
        ours = process(site.command(command, folder / command), site.env)
        times = medians(ours, process(site.command("check"), site.env), rounds=9)
        within(f"`{command}`, largest specified input, against `check`", *times)


def workbook_against_csv(folder):
    site, data = Site(folder / "workbook"), samples.pokemon_csv(100_000)
    rows = [line.split(",") for line in data.decode().splitlines()]
    book = samples.workbook(
        Box=[rows[0], *([name, int(now), int(top)] for name, now, top in rows[1:])]
    )
    for name, content in {"box.xlsx": book, "box.csv": data}.items():
        (folder / name).write_bytes(content)
    runs = (
        process(site.command("sort_inventory", folder / f"box.{e}"), site.env)
        for e in ["xlsx", "csv"]
    )
    within("`sort_inventory`, 100,000 rows, workbook against CSV", *medians(*runs, rounds=7))
