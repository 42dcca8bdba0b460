import io
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from axes.models import AccessAttempt
from django.apps import apps
from django.contrib.auth.models import Group, User
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client

from config.accounts.grants import KINDS
from config.accounts.models import AccessToken, Invitation
from config.accounts.roles import access_by_job
from config.web.history.trash import move_to_trash
from config.web.models import Result
from inventory.models import Inventory, Pokemon
from talkshow.models import Guest
from talkshow.signups.models import SignupLink
from tests.databases import connected_to
from tests.factories import EpisodeFactory, InventoryFactory, PokemonFactory, UserFactory
from tests.site import PASSWORD, POSTGRES, ROOT


@pytest.fixture
def live(db, tmp_path, settings, monkeypatch):
    """The database's file. It holds Mew and Abra, and its backup, `copy`, holds Mew."""
    if POSTGRES:
        pytest.skip("about SQLite alone")
    settings.DATA_DIR = tmp_path
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "lineup.sqlite3"
    path.write_bytes(connection.connection.serialize())
    with connected_to(path):
        PokemonFactory(name="Mew")
        run("backup", "copy")
        PokemonFactory(name="Abra")
        yield path


def run(*args):
    printed = io.StringIO()
    call_command(*args, stdout=printed)
    return printed.getvalue()


def names():
    return list(Pokemon.objects.order_by("pk").values_list("name", flat=True))


def test_restore_overwrites_only_when_told_and_keeps_what_it_replaced(live):
    with pytest.raises(CommandError, match="--overwrite"):
        run("restore", "copy")
    assert names() == ["Mew", "Abra"]
    kept = run("restore", "--overwrite", "copy").split()[-1]
    assert names() == ["Mew"]
    run("restore", "--overwrite", kept)
    assert names() == ["Mew", "Abra"]


@pytest.mark.parametrize("release", ["v1", "v2", "v3"])
def test_an_earlier_releases_backup_restores(live, release):
    run("restore", "--overwrite", ROOT / "tests" / "released" / release / "backup.sqlite3")
    assert Guest.objects.get(withdrawn=True).name == "Elm"


def test_restore_checks_the_copy_first(live):
    whole = Path("copy").read_bytes()
    Path("cut").write_bytes(whole[: len(whole) // 2])
    Path("text").write_text("Mew 1 2")
    with closing(sqlite3.connect("copy")) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (999, 'web', '9999_future', 0)")
    causes = {"cut": "damaged", "text": "not a Lineup", "copy": "newer", "no": "not a file"}
    for name, cause in causes.items():
        with pytest.raises(CommandError, match=cause):
            run("restore", "--overwrite", name)
    assert names() == ["Mew", "Abra"]


def test_restore_replaces_a_damaged_database(live):
    connection.close()
    live.write_bytes(b"garbage" * 1000)
    run("restore", "--overwrite", "copy")
    assert names() == ["Mew"]


def test_backup_replaces_only_an_earlier_backup(live):
    Path("notes").write_text("mine")
    for target in ["notes", live, "no/such/folder"]:
        with pytest.raises(CommandError):
            run("backup", target)
    assert Path("notes").read_text() == "mine"
    run("backup", "copy")
    run("restore", "--overwrite", "copy")
    assert names() == ["Mew", "Abra"]


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def damage(path, table):
    """Overwrite one table's first page, which leaves the rest of the file readable."""
    connection.close()
    [(page,)] = sql(path, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
    [(size,)] = sql(path, "PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"x" * size)


def make_another_sites(path):
    sql(path, "UPDATE django_migrations SET applied = '2030-01-01 00:00:00'")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda live: damage(live, "inventory_pokemon"), "is damaged"),
        (lambda live: live.write_bytes(b""), "not a Lineup backup"),
        (make_another_sites, "not an earlier backup of this site"),
    ],
    ids=["damaged", "emptied", "made anew"],
)
def test_a_spoiled_database_never_replaces_a_backup(live, spoil, cause):
    before = Path("copy").read_bytes()
    spoil(live)
    with pytest.raises(CommandError, match=cause):
        run("backup", "copy")
    assert Path("copy").read_bytes() == before


def test_a_backup_holds_no_failed_sign_in(live, client):
    client.post("/accounts/login/", {"username": PASSWORD, "password": "x"})
    assert AccessAttempt.objects.get().username == PASSWORD
    run("backup", "copy")
    assert PASSWORD.encode() not in Path("copy").read_bytes()


def test_a_database_or_a_backup_in_wal_mode_leaves_it(live):
    connection.close()
    for path in [live, "copy"]:
        assert sql(path, "PRAGMA journal_mode = WAL") == [("wal",)]
    assert names() == ["Mew", "Abra"]
    assert sql(live, "PRAGMA journal_mode") == [("delete",)]
    run("restore", "--overwrite", "copy")
    assert (names(), sql(live, "PRAGMA journal_mode")) == (["Mew"], [("delete",)])


def test_a_half_read_query_keeps_no_writer_waiting(live):
    PokemonFactory.create_batch(3)
    rows = Pokemon.objects.iterator(chunk_size=1)
    next(rows)
    sql(live, "DELETE FROM inventory_pokemon")
    assert (len(list(rows)), names()) == (4, [])


def test_links_and_tokens_that_were_revoked_stay_revoked(live):
    owner = UserFactory(is_superuser=True, is_staff=True)
    for name in ["revoked", "kept"]:
        InventoryFactory(share_token=name)
        SignupLink.objects.create(episode=EpisodeFactory(), token=name)
        AccessToken(user=owner, name=name).issue()
        (invitation := Invitation(name=name, made_by=owner)).issue()
        invitation.groups.add(1)
    run("backup", "copy")
    Inventory.objects.filter(share_token="revoked").update(share_token=None)
    SignupLink.objects.filter(token="revoked").delete()
    for model in [AccessToken, Invitation]:
        model.objects.filter(name="revoked").delete()

    printed = run("restore", "--overwrite", "copy")
    for kind in ["share links", "sign-up links", "access tokens", "invitations and reset links"]:
        assert f"  {kind}: 1\n" in printed
    shared = [Client().get(f"/inventory/shared/{name}/") for name in ["revoked", "kept"]]
    assert [each.status_code for each in shared] == [404, 200]
    assert SignupLink.objects.get().token == "kept"
    assert AccessToken.objects.get().name == Invitation.objects.get().name == "kept"
    connection.check_constraints()


def test_people_who_were_shut_out_stay_out(live):
    people = {}
    for name in ["stays", "signed-out", "deactivated", "deleted", "demoted", "new-password"]:
        people[name] = Client()
        people[name].force_login(UserFactory(username=name, role="Producers"))
    User.objects.filter(username="demoted").update(is_superuser=True)
    run("backup", "copy")
    people["signed-out"].logout()
    User.objects.filter(username="deactivated").update(is_active=False)
    User.objects.filter(username="deleted").delete()
    User.objects.filter(username="demoted").update(is_superuser=False)
    User.objects.get(username="demoted").groups.clear()
    (user := User.objects.get(username="new-password")).set_password("another one")
    user.save()

    assert "No owner is left" in run("restore", "--overwrite", "copy")
    let_in = [name for name, each in people.items() if each.get("/inventory/").status_code == 200]
    assert let_in == ["stays"]
    assert User.objects.get(username="new-password").check_password("another one")


def put_in(user, *groups):
    user.groups.set([Group.objects.get(name=name) for name in groups])


def access(user):
    found = access_by_job(user.groups.all())
    return {job.label: level for job, level in found.items() if level != "none"}


VIEWS_ALL = {"talkshow": "view", "inventory": "view", "campus": "view"}


@pytest.mark.parametrize(
    ("before", "after", "kept"),
    [
        ("Viewers", ["Producers"], VIEWS_ALL),
        ("Producers", ["Viewers"], VIEWS_ALL),
        ("Producers", ["Inventory: edit", "Campus: view"], {"inventory": "edit", "campus": "view"}),
        ("Inventory: view", ["Inventory: edit", "Campus: edit"], {"inventory": "view"}),
        ("Producers", [], {}),
    ],
)
def test_changed_access_ends_at_the_lower_level_for_each_app(live, before, after, kept):
    put_in(user := UserFactory(), before)
    run("backup", "copy")
    put_in(user, *after)
    run("restore", "--overwrite", "copy")
    assert access(user) == kept


def test_the_links_of_a_result_that_went_to_the_trash_stay_ended(live):
    episode = EpisodeFactory(share_token="link")
    SignupLink.objects.create(episode=episode)
    move_to_trash(InventoryFactory(share_token="in the trash all along"))
    run("backup", "copy")
    move_to_trash(episode)
    run("restore", "--overwrite", "copy")
    assert Inventory.in_trash().get().share_token
    episode.refresh_from_db()
    assert (episode.deleted_at, episode.share_token) == (None, None)
    assert not SignupLink.objects.exists()


@pytest.mark.parametrize("wrong_ones", [1, 2])
def test_restoring_the_wrong_backup_first_revokes_nothing_and_revives_nothing(live, wrong_ones):
    user = UserFactory(role="Viewers")
    for name in ["revoked", "kept"]:
        InventoryFactory(share_token=name)
        AccessToken(user=user, name=name).issue()
    run("backup", "right")
    Inventory.objects.filter(share_token="revoked").update(share_token=None)
    AccessToken.objects.filter(name="revoked").delete()
    User.objects.update(password="newer")
    for _ in range(wrong_ones):
        run("restore", "--overwrite", "copy")
    run("restore", "--overwrite", "right")
    user.refresh_from_db()
    assert (user.is_active, user.password, access(user)) == (True, "newer", VIEWS_ALL)
    assert AccessToken.objects.get().name == "kept"
    assert Inventory.objects.exclude(share_token=None).get().share_token == "kept"


def test_what_came_back_can_be_revoked_for_good(live):
    InventoryFactory(share_token="link")
    before_restore = run("restore", "--overwrite", "copy").split()[-1]
    run("restore", "--overwrite", before_restore)
    assert Inventory.objects.filter(share_token="link").update(share_token=None) == 1
    run("restore", "--overwrite", before_restore)
    assert not Inventory.objects.filter(share_token="link").exists()


def test_a_new_password_ends_a_token_that_is_set_aside(live):
    user = UserFactory()
    run("backup", "copy")
    AccessToken(user=user, name="script").issue()
    run("backup", "later")
    run("restore", "--overwrite", "copy")
    user.set_password("another one")
    user.save()
    run("restore", "--overwrite", "later")
    assert not AccessToken.objects.exists()


def test_the_kinds_of_grant_name_todays_tables():
    """A restore passes over a table that it can't find, as an earlier version's backup needs."""
    tables = {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}
    assert {kind.table for kind in KINDS} <= set(tables)
    shareable = {table for table, model in tables.items() if issubclass(model, Result)}
    assert {kind.table for kind in KINDS if kind.key == "share_token"} == shareable


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: damage(path, "django_migrations"),
        lambda path: path.write_bytes(path.read_bytes()[:10_000]),
        lambda path: path.write_bytes(bytes(10_000)),
    ],
    ids=["a page", "cut off", "zeroed"],
)
def test_a_damaged_backup_is_kept_and_makes_way(live, spoil, capsys):
    run("backup", older := Path("Mon.sqlite3"))
    spoil(older)
    spoiled = older.read_bytes()
    run("backup", older)
    assert Path(capsys.readouterr().err.split()[-1]).read_bytes() == spoiled
    assert len(sql(older, "SELECT name FROM inventory_pokemon")) == 2


def test_restore_says_when_it_leaves_no_owner(live):
    UserFactory(is_superuser=True, is_staff=True)
    run("backup", "copy")
    assert "No owner is left" not in run("restore", "--overwrite", "copy")
    User.objects.update(is_staff=False)
    assert "No owner is left" in run("restore", "--overwrite", "copy")


def test_a_new_servers_database_has_revoked_nothing(live):
    InventoryFactory(share_token="link")
    UserFactory()
    run("backup", "copy")
    Inventory.objects.update(share_token=None)
    User.objects.all().delete()
    make_another_sites(live)
    assert "another site's" in run("restore", "--overwrite", "copy")
    assert Client().get("/inventory/shared/link/").status_code == 200
    assert User.objects.get().is_active


def test_a_damaged_database_still_tells_the_revocations_that_it_can(live):
    InventoryFactory(share_token="link")
    UserFactory()
    run("backup", "copy")
    Inventory.objects.update(share_token=None)
    damage(live, "auth_user")
    assert "too damaged to say which accounts" in run("restore", "--overwrite", "copy")
    assert Client().get("/inventory/shared/link/").status_code == 404


@pytest.mark.skipif(not POSTGRES, reason="needs DATABASE_URL to point at PostgreSQL")
@pytest.mark.parametrize("command", ["backup", "restore"])
def test_on_postgresql_they_point_to_pg_dump(command):
    with pytest.raises(CommandError, match="pg_dump"):
        run(command, "copy")
