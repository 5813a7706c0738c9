"""Creates the project of a made-up irrigation controller."""

import csv
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

from trac.env import Environment
from trac.perm import PermissionSystem
from trac.ticket.model import Component, Milestone, Ticket, Version
from trac.wiki.model import WikiPage

START = datetime(2025, 2, 3, 9, tzinfo=UTC)
OPTIONS = [
    ("project", "name", "Sprinkle"),
    ("header_logo", "src", ""),
    ("trac", "database", "sqlite:db/trac.db"),
    ("trac", "default_timezone", "UTC"),
]
NAMES = {
    Component: "Dashboard Firmware Manual Mobile Packaging Sensors",
    Milestone: "Spring Summer Autumn Someday",
    Version: "0.9 1.0 1.1",
}
PAGES = {
    "WikiStart": "= Sprinkle =\nAn open irrigation controller.\n\n"
    " * ReleaseChecklist\n * MeetingNotes\n * SupplierList\n * OldRoadmap",
    "ReleaseChecklist": "= Release checklist =\n 1. Run the bench tests\n 1. Tag it",
    "MeetingNotes": "= Meeting notes =\nWe meet on Tuesdays.",
    "SupplierList": "= Suppliers =\n * Valves: Brookline\n * Probes: Terrasense",
    "OldRoadmap": "= Old roadmap =\nReplaced by the milestones.",
}


def main(home):
    env = Environment(home, create=True, options=OPTIONS)
    PermissionSystem(env).grant_permission("nadia", "TRAC_ADMIN")
    for model, names in NAMES.items():
        env.db_transaction(f"DELETE FROM {model.__name__.lower()}")
        for name in names.split():
            item = model(env)
            item.name = name
            item.insert()
    for name, text in PAGES.items():
        page = WikiPage(env, name)
        page.text = text
        page.save("nadia", "", START)
    with Path(__file__).with_name("tickets.csv").open() as rows:
        for day, row in enumerate(csv.DictReader(rows)):
            ticket = Ticket(env)
            ticket.populate(row)
            ticket["description"] = (
                f"Raised at the weekly meeting by {row['reporter']}."
            )
            ticket["version"] = "1.0"
            ticket["resolution"] = "fixed" if row["status"] == "closed" else ""
            ticket.insert(START + timedelta(days=day))


if __name__ == "__main__":
    main(sys.argv[1])
