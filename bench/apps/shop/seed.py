"""The shop's products, people and orders. All of them are made up."""

import csv
import shutil
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.staticfiles import finders
from django.core.management import call_command
from oscar.apps.address.models import Country, UserAddress
from oscar.apps.basket.models import Basket
from oscar.apps.catalogue.categories import create_from_breadcrumbs
from oscar.apps.catalogue.models import Product, ProductClass
from oscar.apps.checkout.calculators import OrderTotalCalculator
from oscar.apps.offer.models import Benefit, Condition, ConditionalOffer, Range
from oscar.apps.order.models import ShippingAddress
from oscar.apps.order.utils import OrderCreator
from oscar.apps.partner.models import Partner
from oscar.apps.partner.strategy import Default
from oscar.apps.shipping.methods import Free
from oscar.apps.voucher.models import Voucher

COUNTRIES = [
    ("GB", "United Kingdom"),
    ("IE", "Ireland"),
    ("FR", "France"),
    ("DE", "Germany"),
    ("NL", "Netherlands"),
    ("US", "United States"),
]


def product(title):
    return Product.objects.get(title=title)


def catalogue():
    partner = Partner.objects.create(name="Fernhill Warehouse")
    with Path(__file__).with_name("products.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    for number, row in enumerate(rows, 1001):
        department, shelf = row["category"].split(" > ")
        item = Product.objects.create(
            title=row["title"],
            upc=f"50600{number}",
            description=f"<p>From our {shelf.lower()} range.</p>",
            product_class=ProductClass.objects.get_or_create(name=department)[0],
        )
        item.categories.add(create_from_breadcrumbs(row["category"]))
        item.stockrecords.create(
            partner=partner,
            partner_sku=f"FH-{number}",
            price=Decimal(row["price"]),
            num_in_stock=0 if item.title == "Copper Saucepan" else 40,
        )
    settings.MEDIA_ROOT.mkdir()
    shutil.copy(finders.find("oscar/img/image_not_found.jpg"), settings.MEDIA_ROOT)


def voucher():
    everything = Range.objects.create(name="Everything", includes_all_products=True)
    offer = ConditionalOffer.objects.create(
        name="Ten percent off",
        offer_type=ConditionalOffer.VOUCHER,
        condition=Condition.objects.create(
            range=everything, type=Condition.COUNT, value=1
        ),
        benefit=Benefit.objects.create(
            range=everything, type=Benefit.PERCENTAGE, value=10
        ),
    )
    Voucher.objects.create(
        name="Spring sale",
        code="SPRING10",
        start_datetime=datetime(2020, 1, 1, tzinfo=UTC),
        end_datetime=datetime(2099, 1, 1, tzinfo=UTC),
    ).offers.add(offer)


def person(first, last, street, city, postcode):
    email = f"{first}.{last}@example.com".lower()
    user = User.objects.create_user(
        first.lower(), email, "fern-hill-2468", first_name=first, last_name=last
    )
    address(user, street, city, postcode)
    return user


def address(user, street, city, postcode):
    UserAddress.objects.create(
        user=user,
        first_name=user.first_name,
        last_name=user.last_name,
        line1=street,
        line4=city,
        postcode=postcode,
        country_id="GB",
    )


def basket(user, titles):
    filled = Basket.objects.create(owner=user)
    filled.strategy = Default()
    for title in titles:
        filled.add_product(product(title))
    return filled


def order(number, user, titles, status):
    bought, destination, method = basket(user, titles), ShippingAddress(), Free()
    user.addresses.earliest("id").populate_alternative_model(destination)
    destination.save()
    charge = method.calculate(bought)
    OrderCreator().place_order(
        basket=bought,
        total=OrderTotalCalculator().calculate(bought, charge),
        shipping_method=method,
        shipping_charge=charge,
        user=user,
        shipping_address=destination,
        order_number=number,
        status=status,
    )
    bought.submit()


def wish_list(user, name, titles):
    wishes = user.wishlists.create(name=name, key=name.lower()[:6])
    for title in titles:
        wishes.add(product(title))


def review(user, title, score, heading, body):
    product(title).reviews.create(user=user, score=score, title=heading, body=body)


def everything():
    for code, name in COUNTRIES:
        Country.objects.create(
            iso_3166_1_a2=code, printable_name=name, name=name, is_shipping_country=True
        )
    catalogue()
    voucher()
    # Maya both shops and works here, so that one sign-in serves every task.
    maya = person("Maya", "Okafor", "14 Alder Road", "Bristol", "BS6 5QT")
    maya.is_staff = maya.is_superuser = True
    maya.save()
    address(maya, "3 Canal Wharf", "Leeds", "LS11 5PS")
    address(maya, "88 Mill Lane", "Oxford", "OX3 0QF")
    tom = person("Tom", "Brandt", "5 Castle Street", "Cardiff", "CF10 1BS")
    priya = person("Priya", "Nair", "21 Park Row", "Nottingham", "NG1 6GR")
    order("20001", maya, ["Tomato Seeds", "Hand Trowel"], "Complete")
    order("20002", tom, ["Stock Pot"], "Being processed")
    order("20003", maya, ["Bottled Ink"], "Complete")
    order("20004", priya, ["Jane Eyre", "Glass Teapot"], "Pending")
    order("20005", tom, ["Leaf Rake"], "Pending")
    basket(maya, ["Moby Dick", "French Press", "Basil Seeds"])
    wish_list(maya, "Birthday", ["Fountain Pen", "Carbon Steel Wok"])
    wish_list(maya, "Allotment", ["Watering Can", "Leaf Rake", "Wildflower Mix"])
    review(tom, "Stock Pot", 4, "Big and sturdy", "Holds a whole chicken.")
    review(priya, "Glass Teapot", 5, "Pours well", "No drips at all.")
    review(tom, "Glass Teapot", 2, "Too fragile", "The lid cracked in a week.")
    call_command("update_index", verbosity=0)
