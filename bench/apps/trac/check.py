"""Exits with 0 if the project has changed in exactly the given ways since seeding.

Changes are separated by "; ", in any order: "KIND NAME added", "KIND NAME removed"
and "KIND NAME FIELD=VALUE". "nothing" stands for no change. Case, spacing and a
final full stop are ignored.
"""

import sqlite3
import sys
from configparser import RawConfigParser

# The first column names the item, and the others are its fields.
QUERIES = {
    "ticket": """id, type, component, priority, owner, reporter, cc, version, milestone,
        status, resolution, summary, description, keywords FROM ticket""",
    "comment": """ticket || ':' || oldvalue, newvalue AS text FROM ticket_change
        WHERE field = 'comment' AND newvalue != ''""",
    "wiki": "name, text, readonly FROM wiki ORDER BY version",
    "milestone": "name, due, completed > 0 AS completed, description FROM milestone",
    "component": "name, owner, description FROM component",
    # The form fills in the present time for a new version.
    "version": "name, description FROM version",
    "enum": "type || ':' || name, value, description FROM enum",
    "permission": "username || ':' || action FROM permission",
    "report": "id, title, query, description FROM report",
    "attachment": "id || ':' || filename FROM attachment",
    "subscription": "sid || ':' || class || ':' || adverb FROM notify_subscription",
    "preference": """sid || ':' || name, value FROM session_attribute
        WHERE authenticated AND value != '' AND name IN ('name', 'email', 'tz')""",
}


def normalised(text):
    return " ".join(text.split()).removesuffix(".").casefold()


def read(home):
    database = sqlite3.connect(f"{home}/db/trac.db")
    database.row_factory = sqlite3.Row
    items = {}
    for kind, query in QUERIES.items():
        for row in database.execute("SELECT " + query):
            items[f"{kind} {row[0]}"] = dict(list(dict(row).items())[1:])
    settings = RawConfigParser()
    settings.read(f"{home}/conf/trac.ini", encoding="utf-8")
    return items | {f"setting {name}": dict(settings[name]) for name in settings}


def changes(seeded, live):
    yield from (f"{item} removed" for item in seeded.keys() - live.keys())
    yield from (f"{item} added" for item in live.keys() - seeded.keys())
    for item, fields in live.items():
        for name, value in fields.items():
            before = seeded.get(item, {}).get(name)
            if str(value or "").split() != str(before or "").split():
                yield f"{item} {name}={value or ''}"


def main(live, seeded, expected):
    found = sorted(map(normalised, changes(read(seeded), read(live)))) or ["nothing"]
    if found == sorted(map(normalised, expected.split("; "))):
        return 0
    print("Changed:", "; ".join(found))
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
