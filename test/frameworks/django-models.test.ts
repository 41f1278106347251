import { test } from "vitest";
import { checkCalls } from "../support/link.ts";

test("managers and query sets give their model, and keep their own methods", () =>
  checkCalls(`
    #- shop/models.py
    from django.db import models
    class Cheap(models.QuerySet):
        def cheap(self):  # def: cheap
            return self.filter(price=1)
    class Shelved(models.Manager):
        def get_queryset(self):
            return Cheap(self.model)
        def newest(self):  # def: newest
            return self.last()
    class Book(models.Model):
        objects = Cheap.as_manager()
        shelved = Shelved()
        mixed = models.Manager.from_queryset(Cheap)()
        def sell(self): ...  # def: book
    class Pen(models.Model):
        def sell(self): ...  # def: pen
    #- shop/views.py
    from django.shortcuts import get_object_or_404
    from shop.models import Book, Pen
    def run():
        Book.objects.filter().cheap().first().sell()  # calls: external, cheap, book
        Book.shelved.newest().sell()  # calls: newest, book
        Book.shelved.filter().cheap()  # calls: external, cheap
        Book.mixed.cheap().get().sell()  # calls: cheap, external, book
        pen, _ = Pen.objects.get_or_create()
        pen.sell()  # calls: pen
        for each in Pen.objects.order_by("a")[:5]:
            each.sell()  # calls: pen
        for each in Book.objects.all():
            each.sell()  # calls: book
        get_object_or_404(Pen).sell()  # calls: external, pen
        get_object_or_404(Book.objects.all()).sell()  # calls: external, book
  `));

test("relations lead to their models, in both directions", () =>
  checkCalls(`
    #- settings.py
    INSTALLED_APPS = []
    AUTH_USER_MODEL = "people.Member"  # def: setting
    #- people/models.py
    from django.contrib.auth.models import AbstractUser
    class Member(AbstractUser):
        def name(self): ...  # def: member
    #- shop/models.py
    from django.conf import settings
    from django.db import models
    class Book(models.Model):
        author = models.ForeignKey(settings.AUTH_USER_MODEL)  # uses: setting
        shelves = models.ManyToManyField("Shelf", related_name="books")
        sequel = models.ForeignKey(to="self")
        def name(self): ...  # def: book
    class Shelf(models.Model):
        owner = models.OneToOneField("people.Member")
        def name(self): ...  # def: shelf
    #- shop/views.py
    from django.views.generic import DetailView
    from shop.models import Book
    def show(request, book: Book):
        book.sequel.author.name()  # calls: member
        book.shelves.first().name()  # calls: external, shelf
        request.user.shelf.name()  # calls: shelf
        request.user.shelf.books.get().name()  # calls: external, book
        request.user.book_set.get().name()  # calls: external, book
        book.book_set.get().name()  # calls: external, book
        book.shelf_set.get().name()  # calls: unresolved
    class Page(DetailView):
        model = Book
        def get(self):
            self.get_object().name()  # calls: external, book
            self.request.user.name()  # calls: member
  `));

test("each part of a lookup refers to its field", () =>
  checkCalls(`
    #- models.py
    from django.db import models
    class Own(models.QuerySet): ...
    class Author(models.Model):
        last_name = models.CharField()  # def: last_name
    class Book(models.Model):
        author = models.ForeignKey(Author)  # def: author
        price = models.IntegerField()  # def: price
        objects = Own.as_manager()
    def run():
        books = Book.objects.all()
        books.filter(author__last_name__startswith="A")  # uses: author, last_name
        books.update(price=1)  # uses: price
        books.exclude(last_name="A")  # uses: none
  `));
