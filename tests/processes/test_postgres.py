import re

from config.web.jobs import all_jobs
from tests.site import PASSWORD, ROOT, Visitor


def test_servers_that_start_together_share_everything_and_keep_nothing(new_postgres, new_site):
    env = new_postgres()
    sites = [new_site(**env).launch("--workers", 1) for _ in range(3)]
    first, second, third = [each.ready() for each in sites]
    assert first.welcome_path == third.welcome_path
    owner = first.owner()
    path = Visitor(second, owner.cookies).post("/inventory/import/", file=b"Mew 1 2").path
    assert Visitor(third, owner.cookies).get(path + "export.txt").text == "Mew 1 2\n"
    assert [(each.log, each.data.exists()) for each in sites] == [("", False)] * 3


def test_serving_needs_a_shared_key(new_postgres, new_site):
    assert (
        "LINEUP_SECRET_KEY" in new_site(**new_postgres()).run("serve", LINEUP_SECRET_KEY="").stderr
    )


def test_backup_and_restore_point_to_pg_dump(new_postgres, new_site):
    site = new_site(**new_postgres())
    for command in ["backup", "restore"]:
        assert "pg_dump" in site.run(command, "copy").stderr


def test_moving_from_sqlite_as_the_manual_says(new_postgres, new_site):
    old, new = new_site(), new_site(**new_postgres())
    owner = old.start().owner()
    paths = [owner.post(f"/{job.label}/import/", text=job.example).path for job in all_jobs()]
    old.ask("Group.objects.get(name='Viewers').user_set.add(User.objects.get())")
    pages = [path + end for path in paths for end in ["export.json", "export.txt?q=LA"]]
    before = [owner.get(page).text for page in pages]
    owner.post(owner.post("/campus/import/", text="Old: notes").path + "delete/")
    old.stop()

    manual = (ROOT / "docs" / "deploy.md").read_text()
    dump = re.search(r"lineup (dumpdata .*)", manual.replace("\\\n", ""))[1].split()
    assert old.run(*dump, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0").returncode == 0
    assert (old.folder / dump[-1]).stat().st_mode & 0o077 == 0
    new.run("migrate")
    assert new.run("loaddata", old.folder / dump[-1]).returncode == 0

    visitor = Visitor(new.start())
    visitor.get("/")
    visitor.post("/accounts/login/", username="owner", password=PASSWORD)
    assert [visitor.get(page).text for page in pages] == before
    assert new.ask("User.objects.get().groups.get().permissions.count() > 0") == "True"
    assert visitor.post("/inventory/import/", text="Abra 1 2").path == "/inventory/2/"
    assert visitor.post("/campus/2/undo/").path == "/campus/2/"
