"""Everything that lets someone in, as it is read from an SQLite file.

This is SQL because the file may have another version's tables, which today's models don't fit.
"""

from sqlite3 import Connection
from typing import NamedTuple

from config.accounts.models import account_key


class Grant(NamedTuple):
    """One link, token, session, permission or password. It is equal in every copy that has it."""

    what: str
    account: str
    key: str


class Stored(NamedTuple):
    """Where one database holds a grant."""

    rowid: int
    in_trash: bool


class Kind(NamedTuple):
    """One kind of grant. All but `what` are pieces of SQL."""

    what: str
    table: str
    key: str
    """It tells a row's grant from the others, and is NULL if the row holds none."""
    user_id: str = "NULL"
    unset: str = ""
    """The assignment that revokes it. Without one, the row is deleted."""
    in_trash: str = "0"

    def read(self, database: Connection, accounts: dict[int, str]) -> dict[Grant, Stored]:
        if not columns(database, self.table):
            return {}
        has_trash = "deleted_at" in columns(database, "talkshow_episode")
        in_trash = self.in_trash if has_trash else "0"
        sql = f"""SELECT rowid, {self.user_id}, {self.key}, {in_trash} FROM {self.table}
            WHERE {self.key} NOT NULL"""
        grants = {}
        for rowid, user_id, key, deleted_at in database.execute(sql):
            grant = Grant(self.what, accounts.get(user_id, ""), str(key))
            grants[grant] = Stored(rowid, bool(deleted_at))
        return grants

    def revoke(self, database: Connection, rowid: int) -> None:
        if self.unset:
            database.execute(f"UPDATE {self.table} SET {self.unset} WHERE rowid = ?", [rowid])
        else:
            database.execute(f"DELETE FROM {self.table} WHERE rowid = ?", [rowid])


def _share_links(table: str) -> Kind:
    return Kind(
        "share links", table, "share_token", unset="share_token = NULL", in_trash="deleted_at"
    )


def _flag(what: str, column: str) -> Kind:
    return Kind(what, "auth_user", f"nullif({column}, 0)", "id", f"{column} = 0")


SESSIONS = Kind("sign-in sessions", "django_session", "session_key")
MEMBERSHIPS = Kind("memberships of groups", "auth_user_groups", "group_id", "user_id")
SUPERUSERS = _flag("superusers", "is_superuser")
PASSWORDS = Kind("old passwords", "auth_user", "password", "id")
KINDS = [
    _share_links("talkshow_batch"),
    _share_links("talkshow_episode"),
    _share_links("inventory_inventory"),
    _share_links("campus_notebook"),
    Kind(
        "sign-up links",
        "talkshow_signuplink",
        "token",
        in_trash="(SELECT deleted_at FROM talkshow_episode WHERE id = episode_id)",
    ),
    Kind("access tokens", "accounts_accesstoken", "digest", "user_id"),
    Kind(
        "invitations and reset links",
        "accounts_invitation",
        "digest",
        "coalesce(user_id, made_by_id)",
    ),
    Kind("links for the first account", "web_welcomelink", "token"),
    SESSIONS,
    MEMBERSHIPS,
    Kind("people's permissions", "auth_user_user_permissions", "permission_id", "user_id"),
    Kind("groups' permissions", "auth_group_permissions", "group_id || ' ' || permission_id"),
    _flag("accounts", "is_active"),
    _flag("staff statuses", "is_staff"),
    SUPERUSERS,
    PASSWORDS,
]


def columns(database: Connection, table: str) -> list[str]:
    """Return the names of a table's columns, or none if the database lacks the table."""
    return [row[1] for row in database.execute(f"PRAGMA table_info({table})")]


def read_accounts(database: Connection) -> dict[int, str]:
    """Return each user's `account_key`, by their id."""
    found = database.execute("SELECT id, date_joined FROM auth_user")
    return {pk: account_key(pk, joined) for pk, joined in found}


def read_grants(database: Connection) -> set[Grant]:
    accounts = read_accounts(database)
    grants: set[Grant] = set()
    for kind in KINDS:
        grants.update(kind.read(database, accounts))
    return grants
