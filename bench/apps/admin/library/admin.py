from django.contrib import admin

from .models import Author, Book, Loan, Member


@admin.register(Author)
class AuthorAdmin(admin.ModelAdmin):
    list_display = ("name", "country", "date_of_birth")
    search_fields = ("name",)


@admin.register(Book)
class BookAdmin(admin.ModelAdmin):
    list_display = ("title", "author", "genre", "year", "copies", "featured")
    list_filter = ("genre", "featured")
    search_fields = ("title", "author__name")
    list_per_page = 20
    actions = ("feature",)
    fieldsets = (
        (None, {"fields": ("title", "author", "genre", "year", "copies", "featured")}),
        ("Shelving", {"fields": ("shelf", "notes"), "classes": ("collapse",)}),
    )

    @admin.action(description="Feature selected books")
    def feature(self, request, queryset):
        count = queryset.update(featured=True)
        self.message_user(request, f"{count} book(s) were marked as featured.")


@admin.register(Member)
class MemberAdmin(admin.ModelAdmin):
    list_display = ("name", "email", "phone", "membership", "newsletter")
    list_filter = ("membership", "newsletter")
    search_fields = ("name", "email")
    radio_fields = {"membership": admin.HORIZONTAL}  # noqa: RUF012


@admin.register(Loan)
class LoanAdmin(admin.ModelAdmin):
    list_display = ("book", "member", "due_date", "returned")
    list_filter = ("returned",)
    search_fields = ("book__title", "member__name")
    actions = ("mark_returned",)

    @admin.action(description="Mark selected loans as returned")
    def mark_returned(self, request, queryset):
        count = queryset.update(returned=True)
        self.message_user(request, f"{count} loan(s) were marked as returned.")
