"""Fills a new tracker with a ferry company's made-up people, issues and queries."""

import csv
import sys
from pathlib import Path

from roundup import instance
from roundup.date import Date
from roundup.password import Password

PEOPLE = {
    "ines": "Ines Carvalho",
    "tomas": "Tomas Lindqvist",
    "priya": "Priya Raman",
    "owen": "Owen Gallagher",
    "hana": "Hana Sato",
    "marek": "Marek Novak",
    "lucy": "Lucy Brandt",
}
REPLIES = {
    4: [
        ("owen", "It only happens on A5 paper."),
        ("marek", "Sorry, this was meant for another issue."),
        ("priya", "The bottom margin is too small."),
    ],
    19: [("tomas", "The connection pool runs out at about 200 visitors.")],
}
FILES = {16: ["printer-log.txt", "old-settings.txt", "service-report.txt"]}
QUERIES = {
    "Waiting for test": "@filter=status&status=6",
    "Wish list": "@filter=priority&priority=5",
    "Old backlog": "@filter=status&status=2",
}


def add_people(db):
    for number, (username, realname) in enumerate(PEOPLE.items()):
        db.user.create(
            username=username,
            realname=realname,
            address=f"{username}@example.com",
            phone=f"555-010{number}",
            organisation="Skerry Ferries",
            roles="Admin" if username == "ines" else "User",
            password=Password("north-pier-2468", config=db.config),
        )


def add_issue(db, number, row):
    day = f"2025-03-{number:02}"
    reporter = list(PEOPLE)[number % 6]
    db.setCurrentUser(reporter)
    notes = [(reporter, f"From the help desk: {row['title']}.")]
    messages = [
        db.msg.create(
            author=db.user.lookup(author), content=text, date=Date(f"{day}.1{at}:00")
        )
        for at, (author, text) in enumerate(notes + REPLIES.get(number, []))
    ]
    files = [
        db.file.create(name=name, type="text/plain", content="Kiosk 2, north pier\n")
        for name in FILES.get(number, [])
    ]
    values = row | {
        "keyword": row["keyword"].split(),
        "nosy": [db.user.lookup(name) for name in row["nosy"].split()],
        "assignedto": db.user.lookup(row["assignedto"]) if row["assignedto"] else None,
    }
    db.issue.create(**values, messages=messages, files=files)
    # Lists are sorted by activity, which would otherwise be tied.
    stamp = f"202503{number:02}150000.000"
    db.sql(
        "UPDATE _issue SET _creation = ?, _activity = ? WHERE id = ?",
        (stamp, stamp, number),
    )


def add_queries(db):
    db.setCurrentUser("ines")
    owner = db.getuid()
    layout = "@columns=id,activity,title,status&@sort=id"
    queries = [
        db.query.create(
            klass="issue", name=name, url=f"{layout}&{filters}", private_for=owner
        )
        for name, filters in QUERIES.items()
    ]
    db.user.set(owner, queries=queries)


def main(home):
    db = instance.open(home).open("admin")
    db.tx_Source = "cli"
    with Path(__file__).with_name("issues.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    add_people(db)
    for name in sorted({name for row in rows for name in row["keyword"].split()}):
        db.keyword.create(name=name)
    for number, row in enumerate(rows, 1):
        add_issue(db, number, row)
    add_queries(db)
    db.commit()
    db.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
