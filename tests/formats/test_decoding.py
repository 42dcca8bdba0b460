import io
import zipfile

import pytest

from config.formats.decoding import decode
from config.formats.problems import Refused, Report
from inventory.parsing import ParsedPokemon
from tests.helpers import read, refusal, said


def place(data, **options):
    return read("campus", data, **options).records[0].entries[0].place


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_certain(encoding):
    reading = read("inventory", "Nidoran♀ 3 4\n".encode(encoding))
    assert reading.records == [ParsedPokemon("Nidoran♀", 3, 4)]
    assert said(reading) == ""


@pytest.mark.parametrize(
    ("name", "encoding", "label"),
    [
        ("Café", "cp1252", "1252"),
        ("Zoë", "cp1252", "1252"),
        ("Zoë", "utf-16-le", "UTF-16"),
        ("Zoë", "utf-16-be", "UTF-16"),
        ("학생회관 도서관", "cp949", "Korean"),
        ("Größe", "cp1252", "1252"),
        ("Estação São João", "cp1252", "1252"),
        ("Farfetch’d", "cp1252", "1252"),
        ("Pokémon Center", "cp1252", "1252"),
        ("學生活動中心", "big5", "Big5"),
        ("卡璞‧鳴鳴～", "cp950", "(Big5)"),
        ("学生食堂ａ座", "gb18030", "GB18030"),
        ("图书馆", "gb18030", "GB18030"),
        ("学生食堂", "gb18030", "GB18030"),
        ("図書館", "shift_jis", "Shift-JIS"),
        ("ピカチュウ", "shift_jis", "Shift-JIS"),
    ],
)
def test_a_guess_is_right_and_owned_up_to(name, encoding, label):
    reading = read("campus", f"Gym: open\n{name}: shut\n".encode(encoding))
    assert reading.records[0].entries[1].place == name
    (caveat,) = reading.caveats
    assert caveat.line == 2
    assert label in caveat.cause
    assert name in caveat.cause


def test_a_chosen_encoding_is_used_unless_the_file_has_a_mark():
    assert place("Столовая: x".encode("cp1251"), encoding="cp1251") == "Столовая"
    assert place("Столовая: x".encode("utf-8-sig"), encoding="cp1252") == "Столовая"


def test_one_damaged_line_of_chosen_utf8_does_not_garble_the_others():
    data = "Flabébé 1 2\nNidoran♀ 1 2\n".encode() + b"Ab\xffa 1 2\n"
    assert refusal("inventory", data, encoding="utf-8").startswith("f:3:")
    assert [each.name for each in read("inventory", data, encoding="utf-8", skip=True).records] == [
        "Flabébé",
        "Nidoran♀",
    ]


def zipped(name):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(name, "x")
    return out.getvalue()


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"%PDF-1.7\n", "a PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "an image"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "an image"),
        (b"BM:\0\0\0\0\0\0\x006\0\0\0(\0\0\0", "an image"),
        (b"<!DOCTYPE html>Gym: x", "a web page"),
        (b"{\\rtf1 Gym: x}", "RTF"),
        (zipped("word/document.xml"), "a Word document"),
        (zipped("notes.txt"), "a ZIP archive"),
        (b"PK\x03\x04 cut off", "damaged"),
        (bytes(range(256)), "binary data"),
    ],
)
def test_other_kinds_of_file_are_named(data, kind):
    assert kind in refusal("campus", data)


def test_invisible_characters_go_but_joiners_that_join_stay():
    assert place("\u200bCafe\u0301\u00a0\u200d2: x") == "Café 2"
    assert place("👩\u200d💻 Lab: x") == "👩\u200d💻 Lab"


def test_a_control_character_is_an_error_on_its_line():
    text = "Mew 1 2\nAb\1ra 1 2\n"
    assert "f:2: “Ab\ufffdra” holds a character" in refusal("inventory", text)
    assert read("inventory", text, skip=True).records == [ParsedPokemon("Mew", 1, 2)]


def test_a_stray_nul_is_an_error_on_its_line():
    text = "Name,HP,Max\nMew,5,6\nAb\0ra,1,2\n"
    assert "f:3: “Ab\ufffdra” holds a character that is not text (U+0000)" in refusal(
        "inventory", text
    )
    assert read("inventory", text, skip=True).records == [ParsedPokemon("Mew", 5, 6)]
    assert "U+0000" in refusal("inventory", "Name,HP,Max\nMew,5\0,6")


@pytest.mark.parametrize("name", ["BMO", "OTTO", "MZ", "PAR1", "ID3", "GIF89a"])
def test_a_name_is_not_taken_for_the_signature_of_another_kind_of_file(name):
    assert place(f"{name} Café: x".encode()) == f"{name} Café"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["Mew 456 789\n" * 3, "Al,45,56\n", "Name;WP;HP\nOnix;500;80\n"])
def test_utf16_with_no_mark_is_read_or_leads_to_the_choice_that_reads_it(text, encoding):
    data, right = text.encode(encoding), read("inventory", text).records
    assert read("inventory", data, encoding=encoding).records == right
    try:
        outcome = read("inventory", data).records == right
    except Refused as refused:
        outcome = refused.encoding_in_doubt
    assert outcome


@pytest.mark.parametrize(
    ("data", "chosen", "doubt"),
    [
        (b"Caf\xe9: x", None, True),
        (b"Caf\xe9: x", "utf-8", True),
        (b"Caf\xe9: x", "cp1252", False),
        ("Café: x".encode(), None, False),
        (b"Gym: x\r\n\x1a", None, False),
    ],
)
def test_when_the_encoding_is_in_doubt(data, chosen, doubt):
    report = Report()
    report.encoding_in_doubt = False
    decode(data, chosen, report)
    assert report.encoding_in_doubt is doubt


def test_a_late_accent_is_seen():
    data = b"Gym: open\n" * 50_000 + b"Caf\xe9: x"
    assert decode(data, None, Report()).endswith("Café: x")


def test_a_code_fence_is_no_part_of_the_text():
    assert read("inventory", "```csv\nname,hp\nMew,1/2\n```\n").records == [
        ParsedPokemon("Mew", 1, 2)
    ]


def test_accents_are_composed_all_along_a_long_line():
    entries = read("campus", "Cafe\u0301: x, " * 500).records[0].entries
    assert {entry.place for entry in entries} == {"Café"}
