"""Seeded files of any size."""

import io
import random

import openpyxl

SPECIES = ["Eevee", "Pikachu", "Snorlax", "Flabébé", "Mr. Mime", "Gengar", "Lapras", "Magikarp"]
SPECIES += [f"Unown {number}x" for number in range(292)]


def pokemon_csv(count):
    """A third are hurt or fainted, among 300 names."""
    rng, lines = random.Random(1), ["name,current_hp,max_hp"]
    for _ in range(count):
        top = rng.randint(10, 400)
        now = rng.choice([top] * 8 + [0] + [rng.randint(1, top)] * 3)
        lines.append(f"{rng.choice(SPECIES)},{now},{top}")
    return "\n".join(lines).encode()


def guests_text(count):
    """Episodes of ten guests."""
    rng, lines = random.Random(1), []
    for _ in range(count // 10):
        weights = rng.sample(range(100, 400), 10)
        guests = (
            f"Guest{n} {(days := rng.randint(1, 99))} {w + days}" for n, w in enumerate(weights)
        )
        lines += ["START", *guests, "END"]
    return "\n".join(lines).encode()


def notes_text(count):
    """Five entries to a line and to a place. A fifth say the phrase."""
    rng = random.Random(1)
    comments = ["under construction", "busy at noon", "quiet", "nice view", "repainted"]
    entries = [f"Hall {rng.randrange(count // 5)}x: {rng.choice(comments)}" for _ in range(count)]
    return "\n".join(", ".join(entries[at : at + 5]) for at in range(0, count, 5)).encode()


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


BY_JOB = {"inventory": pokemon_csv, "campus": notes_text, "talkshow": guests_text}
