"""Keeps a restored backup from letting in anyone whom the replaced database had shut out.

It is SQL because either database may have another version's tables, which today's models don't
fit. `main` is the backup, and `replaced` is attached to it.
"""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

# Revoking any of these deletes its row. Each has its table, and the column that holds its secret.
_SECRETS = {
    "sign-up links": ("talkshow_signuplink", "token"),
    "access tokens": ("accounts_accesstoken", "digest"),
    "invitations and reset links": ("accounts_invitation", "digest"),
    "links for the first account": ("web_welcomelink", "token"),
    "sign-in sessions": ("django_session", "session_key"),
}
# Each of these has its table, and the two columns that say who is granted what.
_GRANTS = {
    "memberships of groups": ("auth_user_groups", "user_id, group_id"),
    "people's permissions": ("auth_user_user_permissions", "user_id, permission_id"),
    "groups' permissions": ("auth_group_permissions", "group_id, permission_id"),
}
_FLAGS = {"accounts": "is_active", "staff statuses": "is_staff", "superusers": "is_superuser"}
# An id alone isn't enough, since an earlier restore may have freed it for someone else.
_SAME_USER = """FROM replaced.auth_user AS later WHERE later.id = auth_user.id
    AND (later.date_joined = auth_user.date_joined OR later.username = auth_user.username)"""


class _Revocation(NamedTuple):
    what: str
    table: str
    sql: str


def carry_over(database: sqlite3.Connection) -> list[str]:
    """Revoke in the backup what the replaced database no longer allows, and return a report."""
    counts: dict[str, int] = {}
    failures = []
    for what, table, sql in _revocations(database):
        try:
            if _is_in_both(database, table):
                with database:
                    counts[what] = counts.get(what, 0) + database.execute(sql).rowcount
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_CORRUPT:
                raise
            failures.append(unreadable(what))
    _drop_orphans(database)

    report = []
    for what, count in counts.items():
        if count:
            report.append(f"  {what}: {count:,}")
    if report:
        report.insert(0, "What was revoked or ended since the backup stays so:")
    elif not failures:
        report.append("Nothing in the backup had been revoked since.")
    return report + failures


def unreadable(what: str) -> str:
    return (
        f"The replaced database is too damaged to say which {what} it had revoked. "
        "They work as they did at the backup, so check them."
    )


def _revocations(database: sqlite3.Connection) -> Iterator[_Revocation]:
    for table in _shareable_tables(database):
        sql = f"""UPDATE main.{table} SET share_token = NULL WHERE share_token IS NOT NULL
            AND share_token NOT IN (SELECT share_token FROM replaced.{table} WHERE share_token > '')
        """
        yield _Revocation("share links", table, sql)
    for what, (table, columns) in (_SECRETS | _GRANTS).items():
        sql = f"""DELETE FROM main.{table}
            WHERE ({columns}) NOT IN (SELECT {columns} FROM replaced.{table})"""
        yield _Revocation(what, table, sql)
    for what, flag in _FLAGS.items():
        sql = f"""UPDATE main.auth_user SET {flag} = 0
            WHERE {flag} AND NOT EXISTS (SELECT 1 {_SAME_USER} AND later.{flag})"""
        yield _Revocation(what, "auth_user", sql)
    sql = f"""UPDATE main.auth_user SET password = (SELECT later.password {_SAME_USER})
        WHERE password != (SELECT later.password {_SAME_USER})"""
    yield _Revocation("old passwords", "auth_user", sql)


def _shareable_tables(database: sqlite3.Connection) -> list[str]:
    found = database.execute(
        """SELECT each.name FROM main.sqlite_master AS each, pragma_table_info(each.name) AS field
        WHERE each.type = 'table' AND field.name = 'share_token'"""
    )
    return [name for (name,) in found]


def _is_in_both(database: sqlite3.Connection, table: str) -> bool:
    for schema in ["main", "replaced"]:
        if not database.execute(f"PRAGMA {schema}.table_info({table})").fetchall():
            return False
    return True


def _drop_orphans(database: sqlite3.Connection) -> None:
    """Delete the groups of deleted invitations, since Django does its cascading outside SQL."""
    if _is_in_both(database, "accounts_invitation_groups"):
        with database:
            database.execute(
                """DELETE FROM main.accounts_invitation_groups
                WHERE invitation_id NOT IN (SELECT id FROM main.accounts_invitation)"""
            )
