"""Starting on an earlier release's database. `tests/released` looks at the data itself."""

import psycopg
import pytest

from tests.site import POSTGRES, ROOT

RELEASED = ROOT / "tests" / "released"


@pytest.mark.parametrize("release", ["v1", "v2", "v3"])
def test_serving_upgrades_it(request, new_site, release):
    if POSTGRES:
        site = new_site(**request.getfixturevalue("new_postgres")())
        with psycopg.connect(site.env["DATABASE_URL"]) as database:
            database.execute((RELEASED / release / "postgresql.sql").read_text())
    else:
        site = new_site()
        site.data.mkdir()
        backup = RELEASED / release / "backup.sqlite3"
        (site.data / "lineup.sqlite3").write_bytes(backup.read_bytes())
    viewer = site.start().sign_in("viewer")
    assert "Oak\n" in viewer.get("/talkshow/1/export.txt").text
    assert site.log == ""
