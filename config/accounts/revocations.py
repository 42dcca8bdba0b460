"""Keeps a restored backup from letting in anyone whom the replaced database had shut out.

A database allows the grants that it holds, and those that an earlier restore set aside. A restore
revokes the backup's other grants, and sets aside the allowed ones that the backup lacks.

It is SQL because either database may have another version's tables, which today's models don't fit.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from django.contrib.auth.models import Group, User
from django.db import connection, transaction

from config.accounts.models import SetAside, account_key
from config.accounts.roles import PRODUCERS, Access, access_by_job, group_for
from config.ops.backups import open_database, origin
from config.web.jobs import JobConfig, all_jobs


class _Grant(NamedTuple):
    what: str
    account: str
    key: str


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


def _share_links(table: str) -> Kind:
    return Kind(
        "share links", table, "share_token", unset="share_token = NULL", in_trash="deleted_at"
    )


def _flag(what: str, column: str) -> Kind:
    return Kind(what, "auth_user", f"nullif({column}, 0)", "id", f"{column} = 0")


_SESSIONS = Kind("sign-in sessions", "django_session", "session_key")
_MEMBERSHIPS = Kind("memberships of groups", "auth_user_groups", "group_id", "user_id")
_SUPERUSERS = _flag("superusers", "is_superuser")
_PASSWORDS = Kind("old passwords", "auth_user", "password", "id")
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
    _SESSIONS,
    _MEMBERSHIPS,
    Kind("people's permissions", "auth_user_user_permissions", "permission_id", "user_id"),
    Kind("groups' permissions", "auth_group_permissions", "group_id || ' ' || permission_id"),
    _flag("accounts", "is_active"),
    _flag("staff statuses", "is_staff"),
    _SUPERUSERS,
    _PASSWORDS,
]


class CarryOver:
    """Call `revoke` on a draft of the backup, and `settle` once that is live and migrated."""

    def __init__(self) -> None:
        self.report: list[str] = []
        self._allowed: set[_Grant] = set()
        self._lower_access: list[tuple[str, JobConfig, Access]] = []

    def revoke(self, draft: Path, replaced: Path) -> None:
        """Revoke in the draft what the replaced database no longer allows.

        In a draft, nothing revoked works even for a moment, or after a crash.
        """
        try:
            is_same_site = origin(replaced) == origin(draft)
        except sqlite3.DatabaseError:
            self.report.append(_unreadable("links, tokens, accounts and passwords"))
            return
        if is_same_site:
            with open_database(draft) as backup, open_database(replaced, "ro") as later:
                self._revoke_all(backup, later)
        else:
            # A new server's database lacks the backup's links and accounts, but never revoked them.
            self.report.append(
                "The replaced database was another site's, so it had revoked nothing here."
            )

    def _revoke_all(self, backup: sqlite3.Connection, replaced: sqlite3.Connection) -> None:
        accounts = later_accounts = _accounts(backup)
        group_names = dict(backup.execute("SELECT id, name FROM auth_group"))
        had = _held(backup)
        with self._reading("accounts"):
            later_accounts = _accounts(replaced)
        with self._reading("groups"):
            group_names |= replaced.execute("SELECT id, name FROM auth_group")
        if _columns(replaced, SetAside._meta.db_table):
            with self._reading("links and accounts from before an earlier restore"):
                found = replaced.execute(
                    f"SELECT what, account, key FROM {SetAside._meta.db_table}"
                )
                self._allowed.update(map(_Grant._make, found))

        counts: Counter[str] = Counter()
        for kind in KINDS:
            if not _columns(replaced, kind.table):
                continue  # A version from before this kind can't have revoked any.
            with self._reading(kind.what):
                self._allowed.update(_rows(replaced, kind, later_accounts, trash=False).values())
                # A link that is in the trash on both sides can still be restored with its result.
                dormant = set(_rows(replaced, kind, later_accounts).values())
                dormant -= set(_rows(backup, kind, accounts, trash=False).values())
                self._allowed |= dormant.intersection(had)
                counts[kind.what] += self._revoke_kind(backup, kind, accounts)
        _drop_leftovers(backup)
        backup.commit()
        self._find_lower_access(had, group_names)

        lines = [f"  {what}: {count:,}" for what, count in counts.items() if count]
        if lines:
            self.report[:0] = ["What was revoked or ended since the backup stays so:", *lines]
        elif not self.report:
            self.report.append("Nothing in the backup had been revoked since.")

    @contextmanager
    def _reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_CORRUPT:
                raise
            if _unreadable(what) not in self.report:
                self.report.append(_unreadable(what))

    def _revoke_kind(self, backup: sqlite3.Connection, kind: Kind, accounts: dict[int, str]) -> int:
        latest = {each.account: each.key for each in self._allowed if each.what == _PASSWORDS.what}
        count = 0
        for rowid, grant in _rows(backup, kind, accounts).items():
            if grant in self._allowed:
                continue
            if kind is _PASSWORDS:
                if grant.account not in latest:
                    continue
                sql = "UPDATE auth_user SET password = ? WHERE rowid = ?"
                backup.execute(sql, [latest[grant.account], rowid])
            elif kind.unset:
                backup.execute(f"UPDATE {kind.table} SET {kind.unset} WHERE rowid = ?", [rowid])
            else:
                backup.execute(f"DELETE FROM {kind.table} WHERE rowid = ?", [rowid])
            count += 1
        return count

    def _find_lower_access(self, had: set[_Grant], group_names: dict[int, str]) -> None:
        """Two databases can give someone the same access through different groups."""
        later = _groups_by_account(self._allowed, group_names)
        for account, groups in _groups_by_account(had, group_names).items():
            before, after = access_by_job(groups), access_by_job(later[account])
            for job in all_jobs():
                lower = min(before[job], after[job], key=list(Access).index)
                self._lower_access.append((account, job, lower))

    @transaction.atomic
    def settle(self) -> None:
        """Give each person the lower of their two levels of access, and note what is set aside."""
        users = {account_key(user.pk, user.date_joined): user for user in User.objects.all()}
        regrouped = set()
        for account, job, lower in self._lower_access:
            user = users[account]
            if lower == Access.NONE or user.is_superuser:
                continue
            if access_by_job(user.groups.all())[job] not in (lower, Access.EDIT):
                user.groups.add(group_for(job, lower))
                regrouped.add(user.username)
        if regrouped:
            names = ", ".join(sorted(regrouped))
            self.report.insert(0, f"These keep the lower of their two levels for each app: {names}")
        for grant in self._allowed - _held(connection.connection):
            if grant.what != _SESSIONS.what:  # People can sign in again.
                SetAside.objects.create(**grant._asdict())


def _unreadable(what: str) -> str:
    return (
        f"The replaced database is too damaged to say which {what} it had revoked. "
        "They work as they did at the backup, so check them."
    )


def _columns(database: sqlite3.Connection, table: str) -> list[str]:
    return [row[1] for row in database.execute(f"PRAGMA table_info({table})")]


def _accounts(database: sqlite3.Connection) -> dict[int, str]:
    found = database.execute("SELECT id, date_joined FROM auth_user")
    return {pk: account_key(pk, joined) for pk, joined in found}


def _rows(
    database: sqlite3.Connection, kind: Kind, accounts: dict[int, str], *, trash: bool = True
) -> dict[int, _Grant]:
    """Return a kind's grants by their rows' ids, with or without those in the trash."""
    if not _columns(database, kind.table):
        return {}
    sql = f"SELECT rowid, {kind.user_id}, {kind.key} FROM {kind.table} WHERE {kind.key} NOT NULL"
    if not trash and "deleted_at" in _columns(database, "talkshow_episode"):
        sql += f" AND NOT coalesce({kind.in_trash}, 0)"
    grants = {}
    for rowid, user_id, key in database.execute(sql):
        grants[rowid] = _Grant(kind.what, accounts.get(user_id, ""), str(key))
    return grants


def _held(database: sqlite3.Connection) -> set[_Grant]:
    accounts = _accounts(database)
    grants: set[_Grant] = set()
    for kind in KINDS:
        grants.update(_rows(database, kind, accounts).values())
    return grants


def _groups_by_account(
    grants: Iterable[_Grant], group_names: dict[int, str]
) -> defaultdict[str, list[Group]]:
    groups = defaultdict(list)
    for grant in grants:
        if grant.what == _MEMBERSHIPS.what:
            groups[grant.account].append(Group(name=group_names.get(int(grant.key), "")))
        elif grant.what == _SUPERUSERS.what:
            groups[grant.account].append(Group(name=PRODUCERS))
    return groups


def _drop_leftovers(backup: sqlite3.Connection) -> None:
    # What the backup had set aside may have come back, and been revoked, since.
    if _columns(backup, SetAside._meta.db_table):
        backup.execute(f"DELETE FROM {SetAside._meta.db_table}")
    # Django does its cascading outside SQL.
    if _columns(backup, "accounts_invitation"):
        backup.execute(
            """DELETE FROM accounts_invitation_groups
            WHERE invitation_id NOT IN (SELECT id FROM accounts_invitation)"""
        )
