"""Keeps a restored backup from letting in anyone whom the replaced database had shut out.

A database allows the grants that it holds, and those that an earlier restore set aside. A restore
revokes the backup's other grants, and sets aside the allowed ones that the backup lacks.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.contrib.auth.models import Group, User
from django.db import connection, transaction

from config.accounts import grants
from config.accounts.grants import Grant, columns, read_accounts, read_grants
from config.accounts.models import SetAside, account_key
from config.accounts.roles import PRODUCERS, Access, access_by_job, group_for
from config.ops.backups import open_database, origin


class CarryOver:
    """Call `revoke` on a draft of the backup, and `settle` once that is live and migrated."""

    def __init__(self) -> None:
        self.report: list[str] = []
        self._in_backup: set[Grant] = set()
        self._allowed: set[Grant] = set()
        self._group_names: dict[int, str] = {}

    def revoke(self, draft: Path, replaced: Path) -> None:
        """Revoke in the draft what the replaced database no longer allows.

        In a draft, nothing revoked works even for a moment, or after a crash.
        """
        try:
            is_same_site = origin(replaced) == origin(draft)
        except sqlite3.DatabaseError:
            self._report_unreadable("links, tokens, accounts and passwords")
            return
        if not is_same_site:
            # A new server's database lacks the backup's links and accounts, but never revoked them.
            self.report.append(
                "The replaced database was another site's, so it had revoked nothing here."
            )
            return
        with open_database(draft) as backup, open_database(replaced, "ro") as later:
            counts = self._revoke_all(backup, later)
            _drop_leftovers(backup)
            backup.commit()
        if counts:
            lines = [f"  {what}: {count:,}" for what, count in counts.items()]
            self.report[:0] = ["What was revoked or ended since the backup stays so:", *lines]
        elif not self.report:
            self.report.append("Nothing in the backup had been revoked since.")

    def _revoke_all(self, backup: sqlite3.Connection, later: sqlite3.Connection) -> Counter[str]:
        """Return how many of each kind were revoked. What can't be read revokes nothing."""
        accounts = later_accounts = read_accounts(backup)
        self._in_backup = read_grants(backup)
        self._group_names.update(backup.execute("SELECT id, name FROM auth_group"))
        with self._reading("accounts"):
            later_accounts = read_accounts(later)
        with self._reading("groups"):
            self._group_names.update(later.execute("SELECT id, name FROM auth_group"))
        if columns(later, "accounts_setaside"):
            with self._reading("links and accounts from before an earlier restore"):
                for row in later.execute("SELECT what, account, key FROM accounts_setaside"):
                    self._allowed.add(Grant(*row))

        counts: Counter[str] = Counter()
        for kind in grants.KINDS:
            if not columns(later, kind.table):
                continue  # A version from before this kind can't have revoked any.
            with self._reading(kind.what):
                held = kind.read(backup, accounts)
                for grant, stored in kind.read(later, later_accounts).items():
                    # A link that is in the trash on both sides can still return with its result.
                    if not stored.in_trash or (grant in held and held[grant].in_trash):
                        self._allowed.add(grant)
                for grant in held.keys() - self._allowed:
                    if kind is not grants.PASSWORDS:
                        kind.revoke(backup, held[grant].rowid)
                    elif password := self._latest_password(grant.account):
                        sql = "UPDATE auth_user SET password = ? WHERE rowid = ?"
                        backup.execute(sql, [password.key, held[grant].rowid])
                    else:
                        continue  # The account was deleted, and has just been deactivated.
                    counts[kind.what] += 1
        return counts

    def _latest_password(self, account: str) -> Grant | None:
        for grant in self._allowed:
            if grant.what == grants.PASSWORDS.what and grant.account == account:
                return grant
        return None

    @contextmanager
    def _reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_CORRUPT:
                raise
            self._report_unreadable(what)

    def _report_unreadable(self, what: str) -> None:
        line = (
            f"The replaced database is too damaged to say which {what} it had revoked. "
            "They work as they did at the backup, so check them."
        )
        if line not in self.report:
            self.report.append(line)

    @transaction.atomic
    def settle(self) -> None:
        """Give each person the lower of their two levels of access, and note what is set aside."""
        # Two databases can give someone the same access through different groups.
        earlier, later = self._groups(self._in_backup), self._groups(self._allowed)
        regrouped = set()
        for user in User.objects.filter(is_superuser=False):
            account = account_key(user.pk, user.date_joined)
            before, after = access_by_job(earlier[account]), access_by_job(later[account])
            for job, now in access_by_job(user.groups.all()).items():
                lower = min(before[job], after[job], key=list(Access).index)
                if lower != Access.NONE and now not in (lower, Access.EDIT):
                    user.groups.add(group_for(job, lower))
                    regrouped.add(user.username)
        if regrouped:
            names = ", ".join(sorted(regrouped))
            self.report.insert(0, f"These keep the lower of their two levels for each app: {names}")
        for grant in self._allowed - read_grants(connection.connection):
            if grant.what != grants.SESSIONS.what:  # People can sign in again.
                SetAside.objects.create(**grant._asdict())

    def _groups(self, held: set[Grant]) -> defaultdict[str, list[Group]]:
        """Return each account's groups. A superuser counts as one of the producers."""
        groups = defaultdict(list)
        for what, account, key in held:
            if what == grants.MEMBERSHIPS.what:
                groups[account].append(Group(name=self._group_names.get(int(key), "")))
            elif what == grants.SUPERUSERS.what:
                groups[account].append(Group(name=PRODUCERS))
        return groups


def _drop_leftovers(backup: sqlite3.Connection) -> None:
    # What the backup had set aside may have come back, and been revoked, since.
    if columns(backup, "accounts_setaside"):
        backup.execute("DELETE FROM accounts_setaside")
    # Django does its cascading outside SQL.
    if columns(backup, "accounts_invitation"):
        backup.execute(
            """DELETE FROM accounts_invitation_groups
            WHERE invitation_id NOT IN (SELECT id FROM accounts_invitation)"""
        )
