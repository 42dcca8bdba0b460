import factory
from django.contrib.auth.models import Group, User
from factory.django import DjangoModelFactory, Password

from campus.importing.storing import store
from campus.parsing import LAYOUT
from config.formats.reading import Upload, read
from inventory.models import Inventory, Pokemon
from talkshow.models import Episode, Guest
from talkshow.signups.models import Answer
from tests.site import PASSWORD


class UserFactory(DjangoModelFactory):
    class Meta:
        model = User
        skip_postgeneration_save = True

    username = factory.Sequence("user{}".format)
    password = Password(PASSWORD)

    @factory.post_generation
    def role(self, create, name):
        if name:
            self.groups.add(Group.objects.get(name=name))


class EpisodeFactory(DjangoModelFactory):
    class Meta:
        model = Episode

    title = factory.Sequence("Episode {}".format)


class GuestFactory(DjangoModelFactory):
    class Meta:
        model = Guest

    episode = factory.SubFactory(EpisodeFactory)
    name = factory.Sequence("Guest{}".format)
    days = 30
    starting_weight = 250


class AnswerFactory(DjangoModelFactory):
    class Meta:
        model = Answer

    name = factory.Sequence("Applicant{}".format)
    days = 30
    starting_weight = 250


class InventoryFactory(DjangoModelFactory):
    class Meta:
        model = Inventory

    title = factory.Sequence("Box {}".format)


class PokemonFactory(DjangoModelFactory):
    class Meta:
        model = Pokemon

    inventory = factory.SubFactory(InventoryFactory)
    name = "Eevee"
    current_hp = 35
    max_hp = 120


def make_notebook(text, name="Walk"):
    """A notebook is only ever made by an import."""
    return store(read([Upload("notes.txt", text.encode())], LAYOUT), name)
