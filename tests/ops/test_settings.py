import runpy
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.test import override_settings

from config import environment
from tests.databases import connected_to
from tests.factories import InventoryFactory
from tests.site import ROOT, database_name, free_port


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LINEUP_DEBUG", "maybe"),
        ("LINEUP_ENV_FILE", "no/such/file"),
        ("LINEUP_URL", "lineup.example"),
        ("LINEUP_URL", "https://lineup.example/path"),
        ("LINEUP_TIME_ZONE", "Mars/Olympus"),
        ("LINEUP_SECRET_KEY", "short"),
        ("LINEUP_DATA_DIR", __file__),
        ("DATABASE_URL", "postgres://user:hunter2@localhost:port/db"),
    ],
)
def test_a_bad_setting_is_refused_by_name(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=f"^{name}") as refusal:
        runpy.run_path(ROOT / "config" / "settings.py")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "written", ['DATABASE_URL="postgres://a:hunter2@b/c', "DATABASE_URL hunter2", "hunter2"]
)
def test_a_bad_line_in_the_file_of_settings_is_refused(monkeypatch, tmp_path, written):
    (tmp_path / "lineup.env").write_text(f"# A comment\n\n\n{written}\n")
    monkeypatch.setenv("LINEUP_ENV_FILE", str(tmp_path / "lineup.env"))
    with pytest.raises(ImproperlyConfigured, match="line 4 of") as refusal:
        environment.load_file()
    assert "hunter2" not in str(refusal.value)


def test_a_computer_with_an_unknown_zone_is_asked_for_the_setting(monkeypatch):
    monkeypatch.delenv("LINEUP_TIME_ZONE")
    monkeypatch.setattr(environment, "get_localzone_name", lambda: "Mars/Olympus")
    with pytest.raises(ImproperlyConfigured, match=r"^LINEUP_TIME_ZONE.*computer's own zone"):
        environment.time_zone()


def test_postgresql_without_its_driver_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", "postgres://lineup@localhost/lineup")
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(ImproperlyConfigured, match=r"PostgreSQL driver.*pip install"):
        environment.database(tmp_path)


def test_rivals_agree_on_one_secret_key_in_a_folder_with_no_hard_links(monkeypatch, tmp_path):
    monkeypatch.delattr("os.link")
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(str, [environment.secret_key(tmp_path) for _ in range(8)]))
    assert keys == {(tmp_path / "secret_key").read_text()}


def test_https_is_demanded_for_lineups_own_host_alone(monkeypatch, settings, client):
    monkeypatch.setenv("LINEUP_URL", "https://lineup.example")
    for name, value in runpy.run_path(ROOT / "config" / "settings.py").items():
        if name.startswith("SECURE_"):
            setattr(settings, name, value)
    answer = client.get("/", headers={"X-Forwarded-Proto": "https"})
    assert answer["Strict-Transport-Security"] == "max-age=31536000"


def test_with_no_public_address_a_share_link_names_the_one_that_its_owner_used(producer):
    url = InventoryFactory().url("share")
    producer.post(url)
    page = producer.get(url, headers={"Host": "localhost:9000"})
    assert 'value="http://localhost:9000/inventory/shared/' in page.text


def test_an_https_address_passes_the_deployment_check(monkeypatch, capsys):
    monkeypatch.setenv("LINEUP_URL", "https://lineup.example")
    monkeypatch.delenv("LINEUP_SECRET_KEY", raising=False)
    found = runpy.run_path(ROOT / "config" / "settings.py")
    with override_settings(**{k: v for k, v in found.items() if k.isupper() and k != "DATABASES"}):
        call_command("check", "--deploy")
    assert capsys.readouterr().out == "System check identified no issues (2 silenced).\n"


def test_serving_on_postgresql_needs_a_shared_key(new_postgres, django_db_blocker):
    with (
        django_db_blocker.unblock(),
        connected_to(database_name(new_postgres())),
        pytest.raises(CommandError, match="LINEUP_SECRET_KEY"),
    ):
        call_command("serve", "--port", free_port())


def test_a_postgresql_database_that_is_not_utf8_is_refused_by_name(
    new_postgres, django_db_blocker, monkeypatch
):
    env = new_postgres("ENCODING SQL_ASCII TEMPLATE template0 LOCALE_PROVIDER libc LOCALE 'C'")
    monkeypatch.setenv("LINEUP_SECRET_KEY", env["LINEUP_SECRET_KEY"])
    with (
        django_db_blocker.unblock(),
        connected_to(database_name(env)),
        pytest.raises(CommandError, match="UTF8"),
    ):
        call_command("serve", "--port", free_port())
