"""The commands as a shell runs them."""

import subprocess
import zipfile

import openpyxl
import pytest

from tests import samples
from tests.samples import workbook
from tests.site import peak_megabytes

SETTINGS = "__import__('django.conf').conf.settings"


@pytest.mark.parametrize("args", [[], ["-"]])
def test_stdin_needs_no_set_up_and_makes_no_data_folder(new_site, args):
    site = new_site()
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = site.run("sort_inventory", *args, stdin="Flabébé 2 2\nMew 5 6\n", **ascii_only)
    assert (done.returncode, done.stdout, done.stderr) == (0, "Mew 5 6\nFlabébé 2 2\n", "")
    assert not site.data.exists()


def test_a_reader_that_stops_early_is_no_fault(site):
    (site.folder / "big").write_bytes(samples.pokemon_csv(20_000))
    command = site.command("sort_inventory", site.folder / "big")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=site.env, **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_bad_setting_stops_start_up_with_no_traceback(new_site):
    done = new_site().run("check", LINEUP_DEBUG="maybe")
    assert (done.returncode, done.stderr) == (1, "LINEUP_DEBUG must be 1 or 0, not 'maybe'.\n")


@pytest.mark.parametrize(("row", "column", "status"), [(1_000_000, 4, 0), (1_000_000, 90, 1)])
def test_a_far_stray_cell_is_read_or_refused_in_little_memory(sqlite_site, row, column, status):
    book = openpyxl.Workbook()
    book.active.append(["Name", "HP", "Max"])
    book.active.append(["Mew", 5, 6])
    book.active.cell(row, column, "stray")
    book.save(path := sqlite_site.folder / "stray.xlsx")
    ended, peak = peak_megabytes(sqlite_site, "sort_inventory", path)
    assert (ended, peak < 200) == (status, True)


def test_a_workbook_that_unpacks_too_far_is_refused(sqlite_site):
    path = sqlite_site.folder / "big.xlsx"
    path.write_bytes(workbook(Box=[["Mew", 5, 6]]))
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet2.xml", "w") as part,
    ):
        for _ in range(160):
            part.write(b" " * 1_000_000)
    assert "limit of 150 MB" in sqlite_site.run("sort_inventory", path).stderr
    assert peak_megabytes(sqlite_site, "sort_inventory", path)[1] < 200


def test_a_command_loads_no_library_that_it_does_not_need(site):
    loaded = site.run("sort_inventory", stdin="Mew 5 6\n", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "chardet" in loaded
    assert not [name for name in ["calamine", "openpyxl"] if name in loaded]


def test_the_time_zone_is_the_computers_unless_one_is_set(new_site):
    site = new_site(TZ="America/Los_Angeles")
    assert site.ask(f"{SETTINGS}.TIME_ZONE") == "America/Los_Angeles"
    site.env["LINEUP_TIME_ZONE"] = "Asia/Taipei"
    assert site.ask(f"{SETTINGS}.TIME_ZONE") == "Asia/Taipei"


def test_the_file_of_settings_needs_no_quotes_and_takes_them(new_site):
    site = new_site(LINEUP_ENV_FILE="lineup.env")
    (site.folder / "lineup.env").write_text(
        "# A comment\n"
        "DATABASE_URL=postgres://lineup:a${b}c@127.0.0.1/shows?application_name=x&sslmode=require\n"
        'LINEUP_TIME_ZONE="Asia/Taipei"\n'
    )
    asked = f"(db := {SETTINGS}.DATABASES['default'])['PASSWORD'], db['OPTIONS']['sslmode']"
    assert site.ask(f"{asked}, {SETTINGS}.TIME_ZONE") == "a${b}c require Asia/Taipei"
