"""Exits with 0 if the tracker has changed in exactly the given ways since seeding.

Changes are separated by "; ", in any order: "ITEM FIELD=VALUE" for a field,
"ITEM FIELD+VALUE" or "ITEM FIELD-VALUE" for a list, and "ITEM retired".
"nothing" stands for no change. Case, spacing and a final full stop are ignored.
"""

import sys
from urllib.parse import parse_qs

from roundup import hyperdb, instance


def normalised(text):
    return " ".join(text.split()).removesuffix(".").casefold()


def label(db, kind, key):
    if kind == "msg":
        author = label(db, "user", db.msg.get(key, "author"))
        return author + ": " + db.msg.get(key, "content")
    if kind in ("issue", "keyword", "query"):
        # By number, so that renaming one is a single change.
        return key
    items = db.getclass(kind)
    return items.get(key, items.labelprop())


def filters(url):
    """Gives what a saved query selects, without its layout."""
    fields = parse_qs(url)
    names = ",".join(fields.get("@filter", [])).split(",") + ["@search_text"]
    return "&".join(f"{n}:{fields[n][0]}" for n in sorted(names) if n in fields)


def field_value(db, name, definition, value):
    if isinstance(definition, hyperdb.Multilink):
        return {label(db, definition.classname, key) for key in value}
    if not value:
        return ""
    if isinstance(definition, hyperdb.Link):
        return label(db, definition.classname, value)
    return filters(value) if name == "url" else str(value)


def read(home):
    """Gives the fields of every item, and None for an item that is retired."""
    db = instance.open(home).open("admin")
    found = {}
    for kind in db.getclasses():
        items = db.getclass(kind)
        fields = items.getprops(protected=False)
        for key in map(str, items.getnodeids(retired=True)):
            found[kind + key] = None
        for key in items.list():
            found[kind + key] = {
                name: field_value(db, name, definition, items.get(key, name))
                for name, definition in fields.items()
            }
    db.close()
    return found


def changes(seeded, live):
    for item in seeded.keys() | live.keys():
        before, after = seeded.get(item, {}), live.get(item)
        if after is None:
            yield f"{item} retired"
            continue
        # A new message shows in its issue's list.
        if item.startswith("msg") and not before:
            continue
        for name, value in after.items():
            if isinstance(value, set):
                old = before.get(name, set())
                yield from (f"{item} {name}+{added}" for added in value - old)
                yield from (f"{item} {name}-{removed}" for removed in old - value)
            elif value != before.get(name, ""):
                yield f"{item} {name}={value}"


def main(live, seeded, expected):
    found = sorted(map(normalised, changes(read(seeded), read(live)))) or ["nothing"]
    if found == sorted(map(normalised, expected.split("; "))):
        return 0
    print("Changed:", "; ".join(found))
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
