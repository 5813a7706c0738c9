"""Usage: check.py SEED LIVE QUERY. Exits 0 if the query's first value is true.

A query may call two functions beyond SQLite's own:

changes() lists every difference from the seed, by table and then by id, so that
a check can rule out side effects: "+table" is a new row, "-table#3" a deleted
one and "table#3.column" an edited value.

password_is(hash, text) tests a stored password.
"""

import sqlite3
import sys

BOOKKEEPING = {"django_admin_log", "django_session", "sqlite_sequence"}


def connect(path):
    database = sqlite3.connect(path)
    database.row_factory = sqlite3.Row
    database.execute("PRAGMA query_only = ON")
    return database


def rows(database, table):
    return {row["id"]: dict(row) for row in database.execute(f"SELECT * FROM {table}")}


def differences(seed, live):
    tables = seed.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    for table in sorted({row["name"] for row in tables} - BOOKKEEPING):
        before, after = rows(seed, table), rows(live, table)
        for key in sorted(before.keys() | after.keys()):
            if key not in before:
                yield f"+{table}"
            elif key not in after:
                yield f"-{table}#{key}"
            else:
                for column, value in sorted(before[key].items()):
                    if column != "last_login" and value != after[key][column]:
                        yield f"{table}#{key}.{column}"


def password_is(stored, text):
    # Imported late because Django is slow to load and few checks need it.
    from django.contrib.auth.hashers import check_password

    return check_password(text, stored)


def main(seed_path, live_path, query):
    live = connect(live_path)
    changes = " ".join(differences(connect(seed_path), live))
    live.create_function("changes", 0, lambda: changes)
    live.create_function("password_is", 2, password_is)
    try:
        row = live.execute(query).fetchone()
    except sqlite3.Error as error:
        print(f"bad query: {error}", file=sys.stderr)
        return 2
    if row and row[0]:
        return 0
    print(f"changes: {changes or 'none'}")
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
