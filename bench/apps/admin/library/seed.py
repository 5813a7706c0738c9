"""The data that each task starts from. Checks name rows by id: only append."""

from datetime import UTC, date, datetime, timedelta

from django.contrib.auth.models import Group, User

from .models import Author, Book, Loan, Member

AUTHORS = (
    ("Jane Austen", "England", "1775-12-16"),
    ("Charles Dickens", "England", "1812-02-07"),
    ("Arthur Conan Doyle", "Scotland", "1859-05-22"),
    ("Jules Verne", "France", "1828-02-08"),
    ("H. G. Wells", "England", "1866-09-21"),
    ("Mary Shelley", "England", "1797-08-30"),
    ("Bram Stoker", "Ireland", "1847-11-08"),
    ("Robert Louis Stevenson", "Scotland", "1850-11-13"),
    ("Wilkie Collins", "England", "1824-01-08"),
    ("George Eliot", "England", "1819-11-22"),
    ("Mark Twain", "United States", "1835-11-30"),
    ("Herman Melville", "United States", "1819-08-01"),
)
BOOKS = (
    ("Emma", 1, "FICTION", 1815),
    ("Persuasion", 1, "FICTION", 1817),
    ("Pride and Prejudice", 1, "FICTION", 1813),
    ("Mansfield Park", 1, "FICTION", 1814),
    ("Bleak House", 2, "FICTION", 1853),
    ("Great Expectations", 2, "FICTION", 1861),
    ("Oliver Twist", 2, "FICTION", 1838),
    ("Hard Times", 2, "FICTION", 1854),
    ("A Study in Scarlet", 3, "MYSTERY", 1887),
    ("The Hound of the Baskervilles", 3, "MYSTERY", 1902),
    ("The Lost World", 3, "ADVENTURE", 1912),
    ("Around the World in Eighty Days", 4, "ADVENTURE", 1872),
    ("From the Earth to the Moon", 4, "SCIENCE_FICTION", 1865),
    ("The Mysterious Island", 4, "ADVENTURE", 1875),
    ("The Time Machine", 5, "SCIENCE_FICTION", 1895),
    ("The Invisible Man", 5, "SCIENCE_FICTION", 1897),
    ("The War of the Worlds", 5, "SCIENCE_FICTION", 1898),
    ("Frankenstein", 6, "HORROR", 1818),
    ("Dracula", 7, "HORROR", 1897),
    ("Treasure Island", 8, "ADVENTURE", 1883),
    ("Kidnapped", 8, "ADVENTURE", 1886),
    ("The Moonstone", 9, "MYSTERY", 1868),
    ("The Woman in White", 9, "MYSTERY", 1860),
    ("Middlemarch", 10, "FICTION", 1872),
    ("Silas Marner", 10, "FICTION", 1861),
    ("Adventures of Huckleberry Finn", 11, "ADVENTURE", 1884),
)
MEMBERS = (
    ("Aisha Khan", "STANDARD"),
    ("Ben Carter", "STUDENT"),
    ("Chloe Martin", "STANDARD"),
    ("Daniel Okafor", "SENIOR"),
    ("Elena Rossi", "STUDENT"),
    ("Grace Liu", "STANDARD"),
    ("Henry Carter", "STANDARD"),
    ("Ingrid Berg", "SENIOR"),
)
# Book and member ids, in order of due date.
LOANS = ((1, 2), (19, 1), (7, 4), (15, 5), (19, 6), (22, 3), (24, 8), (21, 7))
USERS = (
    ("mlopez", "Maria", "Lopez"),
    ("jsmith", "John", "Smith"),
    ("tnguyen", "Thanh", "Nguyen"),
    ("pwalker", "Paula", "Walker"),
    ("rsingh", "Ravi", "Singh"),
)


def seed_accounts():
    # Whole seconds, since the user form drops anything finer when it saves.
    joined = datetime(2024, 1, 15, 9, 0, tzinfo=UTC)
    User.objects.create_superuser(
        "admin", "admin@example.org", "reading-room-7", date_joined=joined
    )
    for username, first, last in USERS:
        User.objects.create_user(
            username,
            f"{username}@example.org",
            "front-desk-3",
            first_name=first,
            last_name=last,
            is_staff=username in ("mlopez", "pwalker"),
            date_joined=joined,
        )
    for name in ("Librarians", "Volunteers", "Interns"):
        Group.objects.create(name=name)
    User.objects.get(username="mlopez").groups.add(1)


def seed():
    seed_accounts()
    for name, country, born in AUTHORS:
        Author.objects.create(name=name, country=country, date_of_birth=born)
    for index, (title, author, genre, year) in enumerate(BOOKS):
        Book.objects.create(
            title=title,
            author_id=author,
            genre=genre,
            year=year,
            copies=1 + index % 3,
            featured=index % 7 == 2,
            shelf=f"{genre[0]}{1 + index % 5}",
        )
    for index, (name, membership) in enumerate(MEMBERS):
        Member.objects.create(
            name=name,
            email=name.lower().replace(" ", ".") + "@example.com",
            phone=f"555-01{10 + index}",
            membership=membership,
            newsletter=index % 2 == 0,
        )
    for index, (book, member) in enumerate(LOANS):
        due = date(2027, 1, 5) + timedelta(days=4 * index)
        Loan.objects.create(
            book_id=book, member_id=member, due_date=due, returned=index == 0
        )
