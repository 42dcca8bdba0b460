"""Records what a release stores and offers: `python -m tests.released.record FOLDER`.

Run it in a checkout of the release, once without DATABASE_URL and once with an empty database.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.released.state import NAMES, downloads, tables
from tests.site import PASSWORD, Site

SEASON = """Episode,Show date,Name,Days,Starting weight
Pilot,2027-03-01,Maple,30,250
Pilot,2027-03-01,Zoë,10,230
Pilot,2027-03-01,Birch,5,240
Finale,2027-06-01,Rowan,200,405
"""
IMPORTS = [
    ("talkshow", "Elm 30 200\nOak 5 190\nFir 15 200"),
    ("talkshow", SEASON),
    ("inventory", "Mew 5 6\nFlabébé 9 9\n=Abra 5 6\nOnix 0 80\nbad line"),
    ("campus", "Gym: open, 圖書館: Under Construction\nGym: under construction, 圖書館: reopened"),
]
ACCOUNTS = f"""
for name, group in [("producer", "Producers"), ("viewer", "Viewers")]:
    user = User.objects.create_user(name, password="{PASSWORD}", is_staff=group == "Producers")
    user.groups.add(Group.objects.get(name=group))
"""


def use(site):
    """Leaves a little of everything, and returns the results' addresses, shared ones too."""
    owner = site.start().owner()
    paths = [
        owner.post(f"/{job}/import/", file=text.encode(), skip_bad_lines="on", token="t").path
        for job, text in IMPORTS
    ]
    owner.post("/talkshow/1/withdraw/1/")
    owner.post("/admin/inventory/inventory/1/change/", title="Box")
    owner.post(
        "/admin/inventory/pokemon/1/change/", inventory=1, name="Mew", current_hp=5, max_hp=7
    )
    site.run("shell", "-c", ACCOUNTS)
    pages = [owner.post(f"{path}share/").text for path in paths]
    links = [re.search(r'value="http://[^/]+([^"]+)"', page)[1] for page in pages]
    return downloads(owner, [*paths, "/talkshow/2/", "/talkshow/3/", *links])


def main(folder):
    url = os.environ.get("DATABASE_URL")
    with TemporaryDirectory() as home:
        site = Site(home, **({"DATABASE_URL": url, "LINEUP_SECRET_KEY": "k" * 50} if url else {}))
        try:
            answers = {"downloads": use(site), "tables": tables(site)}
        finally:
            site.stop()
        if url:
            dump = ["pg_dump", "--inserts", "--no-owner", "--no-privileges", url]
            sql = subprocess.check_output(dump, text=True)
            (folder / "postgresql.sql").write_text(re.sub(r"(?m)^(--.*|\\.*|)\n", "", sql))
        else:
            site.run("backup", "copy")
            shutil.copy(site.folder / "copy", folder / "backup.sqlite3")
            (folder / "names.txt").write_text(site.run("shell", "-v0", "-c", NAMES).stdout)
    name = "postgresql.json" if url else "sqlite.json"
    (folder / name).write_text(json.dumps(answers, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
