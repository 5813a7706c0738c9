"""Exits with 0 if an SQL query gives a true value, and with 1 if it does not."""

import hashlib
import sqlite3
import sys

# What merely looking around the shop writes.
INCIDENTAL_TABLES = ("analytics_", "django_session", "sqlite_", "thumbnail_")
INCIDENTAL_COLUMNS = ("date_updated", "last_login")


def rows(database, table):
    found = database.execute(f'SELECT rowid, * FROM "{table}"')
    names = [column[0] for column in found.description]
    kept = [at for at, name in enumerate(names) if name not in INCIDENTAL_COLUMNS]
    # Saving a form turns its untouched NULLs into empty text.
    return {
        row[0]: ["" if row[at] is None else row[at] for at in kept] for row in found
    }


def differences(seeded, live):
    """Counts the rows added (+), edited (~) and removed (-) in each table."""
    tables = live.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    for (table,) in sorted(tables):
        # A visitor gets an empty basket. Its lines are counted.
        if table.startswith(INCIDENTAL_TABLES) or table == "basket_basket":
            continue
        before, after = rows(seeded, table), rows(live, table)
        counts = {
            "+": len(after.keys() - before.keys()),
            "~": sum(before[key] != after[key] for key in before.keys() & after.keys()),
            "-": len(before.keys() - after.keys()),
        }
        if any(counts.values()):
            yield " ".join([table, *(f"{sign}{n}" for sign, n in counts.items() if n)])


def password_is(stored, password):
    _, salt, digest = stored.split("$")
    return hashlib.md5((salt + password).encode()).hexdigest() == digest


def main(live_path, seeded_path, query):
    live = sqlite3.connect(live_path)
    changed = ", ".join(differences(sqlite3.connect(seeded_path), live))
    live.create_function("differences", 0, lambda: changed)
    live.create_function("password_is", 2, password_is)
    live.execute("""
        CREATE TEMP VIEW basket AS
        SELECT p.title, l.quantity, b.status FROM basket_line l
        JOIN basket_basket b ON b.id = l.basket_id
        JOIN catalogue_product p ON p.id = l.product_id
        WHERE b.status IN ('Open', 'Saved')
    """)
    row = live.execute(query).fetchone()
    if row and row[0]:
        return 0
    print("Changed:", changed or "nothing")
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
