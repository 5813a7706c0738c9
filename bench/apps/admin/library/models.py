from django.db import models


class Author(models.Model):
    name = models.CharField(max_length=100)
    country = models.CharField(max_length=50, blank=True)
    date_of_birth = models.DateField(null=True, blank=True)
    biography = models.TextField(blank=True)

    class Meta:
        ordering = ("name",)

    def __str__(self):
        return self.name


class Book(models.Model):
    Genre = models.TextChoices(
        "Genre", "ADVENTURE FICTION HORROR MYSTERY SCIENCE_FICTION"
    )

    title = models.CharField(max_length=200)
    author = models.ForeignKey(Author, on_delete=models.PROTECT)
    genre = models.CharField(max_length=20, choices=Genre)
    year = models.PositiveIntegerField()
    copies = models.PositiveIntegerField(default=1)
    featured = models.BooleanField(default=False)
    shelf = models.CharField(max_length=10, blank=True)
    notes = models.TextField(blank=True)

    class Meta:
        ordering = ("title",)

    def __str__(self):
        return self.title


class Member(models.Model):
    Membership = models.TextChoices("Membership", "STANDARD STUDENT SENIOR")

    name = models.CharField(max_length=100)
    email = models.EmailField()
    phone = models.CharField(max_length=20, blank=True)
    membership = models.CharField(max_length=10, choices=Membership, default="STANDARD")
    newsletter = models.BooleanField(default=False)

    class Meta:
        ordering = ("name",)

    def __str__(self):
        return self.name


class Loan(models.Model):
    book = models.ForeignKey(Book, on_delete=models.CASCADE)
    member = models.ForeignKey(Member, on_delete=models.CASCADE)
    due_date = models.DateField()
    returned = models.BooleanField(default=False)

    class Meta:
        ordering = ("due_date",)

    def __str__(self):
        return f"{self.book} to {self.member}"
