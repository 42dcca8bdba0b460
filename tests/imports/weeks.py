"""Seasons and boxes whose rows have hidden identities, changed as a week changes them.

Each keeps the truth: what its file says, and what Lineup should hold after an update. It answers
an update's questions from the identities, and knows nothing of how Lineup matches rows.
"""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import count
from random import Random
from string import ascii_lowercase

from config.web.jobs import get_job
from inventory.models import Pokemon
from talkshow.models import Episode, Guest
from tests.helpers import plan_for, read


class Weeks:
    def __init__(self, seed):
        self.rng = Random(seed)
        self.numbers = count(1)

    def start(self):
        self.result = get_job(self.job).store(read(self.job, self.file()))
        self.note_update()

    def update(self):
        """Update from the file, answering truthfully, and return how many questions that took."""
        reading = read(self.job, self.file())
        take, leave = set(), set()
        while (plan := plan_for(self.result, reading, take=take, leave=leave)).open_questions:
            question = plan.open_questions[0]
            (take if self.answer(question) else leave).add(question.id)
        plan.carry_out()
        return len(take | leave)


@dataclass(eq=False)
class Booking:
    name: str
    weight: int
    start: date
    show: "Show"
    is_listed: bool = True
    pk: int | None = None
    work: dict = field(default_factory=dict)
    is_removed: bool = False


@dataclass(eq=False)
class Show:
    day: date
    is_listed: bool = True
    pk: int | None = None


class Season(Weeks):
    """A weekly show of one title, whose sheet may hold only the coming weeks."""

    job = "talkshow"

    def __init__(self, seed):
        super().__init__(seed)
        self.keeps_past_weeks = self.rng.random() < 0.3
        self.shows, self.bookings = [], []
        for _ in range(3):
            self.add_show()

    def listed(self, show=None):
        found = [each for each in self.bookings if each.is_listed and each.show.is_listed]
        return [each for each in found if show in (None, each.show)]

    def letters(self, length):
        return "".join(self.rng.choices(ascii_lowercase, k=length))

    def book(self, show):
        name = f"{self.letters(5)} {self.letters(6)}".title()
        start = date(2027, 2, 1) - timedelta(self.rng.randint(0, 30))
        self.bookings.append(Booking(name, self.rng.randrange(300, 420, 5), start, show))
        return self.bookings[-1]

    def add_show(self):
        day = self.shows[-1].day + timedelta(7) if self.shows else date(2027, 3, 1)
        self.shows.append(show := Show(day))
        if self.bookings and self.rng.random() < 0.6:  # A guest is invited back.
            old = self.rng.choice(self.listed())
            self.bookings.append(Booking(old.name, old.weight, old.start, show))
        for _ in range(self.rng.randint(4, 6)):
            self.book(show)

    def change_file(self):
        rng = self.rng
        if not self.keeps_past_weeks:
            next(show for show in self.shows if show.is_listed).is_listed = False
        shows = [show for show in self.shows if show.is_listed]
        if rng.random() < 0.25:  # The season slips a week.
            for show in shows:
                show.day += timedelta(7)
        self.add_show()
        names = [each.name for each in self.bookings]
        once = [each for each in self.listed() if each.pk and names.count(each.name) == 1]
        respelt, moved, dropped, corrected = rng.sample(once, 4)
        before = {show: len(self.listed(show)) for show in shows}
        lost = Counter()

        def can_lose(booking):
            """An episode that moves and keeps no more than half of its guests counts as new."""
            lost[booking.show] += 1
            return 2 * lost[booking.show] < before[booking.show]

        if rng.random() < 0.5 and can_lose(respelt):
            respelt.name = respelt.name[:-1] + self.letters(2)
        if rng.random() < 0.4 and can_lose(moved):
            moved.show = rng.choice(shows)
        if rng.random() < 0.5 and can_lose(dropped):
            dropped.is_listed = False
            self.book(dropped.show)
        corrected.weight += 1

    def edit_by_hand(self):
        stored = [each for each in self.listed() if not each.is_removed]
        for booking in self.rng.sample(stored, 3):
            guest = Guest.objects.get(pk=booking.pk)
            number = next(self.numbers)
            work = self.rng.choice(
                [{"note": f"Note {number}"}, {"withdrawn": True}, {"starting_weight": 500 + number}]
            )
            if self.rng.random() < 0.15:
                booking.is_removed = True
                guest.delete()
            else:
                booking.work |= work
                vars(guest).update(work)
                guest.save()

    def file(self):
        lines = ["Episode,Show date,Name,Days,Weight"]
        for show in self.shows:
            for each in self.listed(show):
                days = (show.day - each.start).days
                lines.append(f"Weekly,{show.day},{each.name},{days},{each.weight}")
        return "\n".join(lines)

    def answer(self, question):
        model, pk, _ = question.id.split("-")
        known = self.shows if model == "episode" else self.bookings
        (stored,) = (each for each in known if each.pk == int(pk))
        day = stored.day if model == "episode" else stored.show.day
        is_that_day = f", {day.day} {day:%B %Y}" in question.in_file
        is_that_guest = model == "episode" or f" {stored.name}," in question.in_file
        return stored.is_listed and is_that_day and is_that_guest

    def note_update(self):
        for show in self.shows:
            show.pk = show.pk or Episode.objects.get(show_date=show.day).pk
        for each in self.listed():
            if not (each.work or each.is_removed):  # A respelling may have made a new row of it.
                each.pk = Guest.objects.get(episode=each.show.pk, name=each.name).pk

    def expected(self):
        found = set()
        for each in self.bookings:
            if (each.is_listed or each.work) and not each.is_removed:
                values = {
                    "starting_weight": each.weight,
                    "note": "",
                    "withdrawn": False,
                } | each.work
                days = (each.show.day - each.start).days
                found.add((each.show.pk, each.show.day, each.name, days, *values.values()))
        return found

    def stored(self):
        fields = ["name", "days", "starting_weight", "note", "withdrawn"]
        guests = Guest.objects.filter(episode__deleted_at=None)
        return set(guests.values_list("episode", "episode__show_date", *fields))


@dataclass(eq=False)
class Caught:
    name: str
    cp: int
    max_hp: int
    weight: int
    pk: int | None = None
    hurt_to: int | None = None


class Box(Weeks):
    """An export of a few species, with or without weights. No two Pokémon ever have one CP."""

    job = "inventory"

    def __init__(self, seed, *, has_weights):
        super().__init__(seed)
        self.has_weights = has_weights
        self.owned = [self.catch() for _ in range(60)]
        self.exported = self.owned

    def catch(self):
        number = next(self.numbers)
        name = self.rng.choice(["Abra", "Eevee", "Lugia", "Mew", "Onix", "Seel", "Zubat", "Ditto"])
        return Caught(
            name, self.rng.randrange(0, 3000, 500) + number, self.rng.randint(90, 99), number
        )

    def change_file(self):
        rng = self.rng
        if rng.random() < 0.15:  # Only some were scanned.
            self.owned += [self.catch() for _ in range(2)]
            self.exported = self.owned[-10:]
            return
        rng.shuffle(self.owned)
        self.owned = self.exported = self.owned[4:] + [self.catch() for _ in range(4)]
        for each in rng.sample(self.owned, 4):
            each.cp += 500
            each.max_hp += rng.randint(0, 3)

    def edit_by_hand(self):
        for each in self.rng.sample(self.owned, 4):
            pokemon = Pokemon.objects.get(pk=each.pk)
            pokemon.current_hp = each.hurt_to = self.rng.randint(0, 80)
            pokemon.save()

    def file(self):
        lines = ["Name,CP,HP" + ",Weight,Height" * self.has_weights]
        for each in self.exported:
            lines.append(
                f"{each.name},{each.cp},{each.max_hp}" + f",{each.weight},1" * self.has_weights
            )
        return "\n".join(lines)

    def answer(self, question):
        if question.id == "remove":
            return False
        pk = int(question.id.split("-")[1])
        return any(
            each.pk == pk and question.in_file.endswith(f"CP {each.cp}") for each in self.owned
        )

    def note_update(self):
        pks = dict(Pokemon.objects.values_list("cp", "pk"))
        for each in self.owned:
            each.pk = pks[each.cp]

    def expected(self):
        found = set()
        for each in self.owned:
            hp = each.max_hp if each.hurt_to is None else each.hurt_to
            found.add((each.name, each.cp, hp, each.max_hp))
        return found

    def stored(self):
        return set(Pokemon.objects.values_list("name", "cp", "current_hp", "max_hp"))
