"""What players go by: IV, shadow, purified and lucky, and sorting and searching by them."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from inventory.importing import storing
from inventory.models import Inventory
from inventory.ordering import SORTS
from inventory.parsing import ParsedPokemon
from tests.helpers import download, fields, plan_for, read, said, words

GENIE = """Index,Name,Form,Gender,CP,HP,Atk IV,IV Avg,Weight,Height,Lucky,Shadow/Purified
1,Lugia,,,2094,146,15,100.0,216.5kg,5.2m,1,0
2,Évoli,,,480,70,9,91.1,6.05kg,029m,0,1
3,marshadow,,,,90,,,,,0,0
4,Mr. Mime,Galar,,1500,80,2,0.0,56kg,1.4m,0,2
5,Lugia,,,900,100,15,97.8,190kg,4.9m,0,1"""


@pytest.fixture
def box(db):
    return storing.store(read("inventory", GENIE), "Box")


def values(box):
    return list(box.pokemon.in_display_order().values_list(*ParsedPokemon._fields))


def test_poke_genies_columns():
    reading = read("inventory", GENIE)
    assert reading.warnings == []
    assert [each[5:] for each in reading.records[:4]] == [
        (100, "", True, 216.5, 5.2),
        (91.1, "shadow", False, 6.05, 29),
        (None, "", False, None, None),
        (0, "purified", False, 56, 1.4),
    ]


def test_calcy_ivs_columns():
    reading = read(
        "inventory",
        "Ancestor?,Name,HP,min IV%,ØIV%,ØHP IV,Lucky?,ShadowForm,Height (cm),Weight (g)\n"
        "0,Mew,5,40.0,44.4,8.0,1,1,194,43310\n0,Abra,5,1,2,3,0,2,?,?\n0,Onix,5,1,2,3,0,3,-,-",
    )
    assert reading.warnings == []
    assert [each[5:] for each in reading.records] == [
        (44.4, "", True, 43.31, 1.94),
        (2, "shadow", False, None, None),
        (2, "purified", False, None, None),
    ]


@pytest.mark.parametrize(
    ("heading", "cell", "rule"),
    [
        ("IV", "101", "The IV must be from 0 to 100 percent."),
        ("Weight", "12 lb", "The weight must be from 0 to 99,999 kilograms."),
        ("Height", "nan", "The height must be from 0 to 9,999 metres."),
        ("Lucky", "very", "“Lucky” must be yes or no."),
    ],
)
def test_a_bad_value_is_left_out_with_its_rule(heading, cell, rule):
    reading = read("inventory", f"Name,Current HP,Max HP,{heading}\nMew,5,6,{cell}")
    assert reading.records == [ParsedPokemon("Mew", 5, 6)]
    assert f"f:2: {rule}" in said(reading)


@pytest.mark.parametrize("ending", ["csv", "xlsx", "json"])
def test_a_download_imports_again_unchanged(producer, box, ending):
    file = SimpleUploadedFile(f"b.{ending}", download(producer, f"{box.url()}export.{ending}"))
    producer.post("/inventory/import/", {"file": file})
    assert values(Inventory.objects.exclude(pk=box.pk).get()) == values(box)


@pytest.mark.parametrize(
    ("query", "max_hps"),
    [
        ("sort=cp", [146, 80, 100, 70, 90]),
        ("sort=iv", [146, 100, 70, 80, 90]),
        ("sort=name", [70, 146, 100, 90, 80]),
        ("sort=nonsense", [70, 80, 90, 100, 146]),
        ("q=shadow&sort=cp", [100, 70]),
        ("q=Purified", [80]),
        ("q=lucky", [146]),
        ("q=cp1500-", [80, 146]),
        ("q=cp-500", [70]),
        ("q=cp480-900", [70, 100]),
        ("q=iv90-", [70, 100, 146]),
        ("q=iv100", [146]),
        ("q=iv97.8", [100]),
        ("q=iv98", [100]),
        ("q=iv97", []),
        ("q=iv0", [80]),
        ("q=hp100-", [100, 146]),
        ("q=mr mime, evoli,", [70, 80]),
        ("q=lugia,mime%26cp1000-", [80, 146]),
        ("q=lugia !shadow", [146]),
        ("q=!cp500-", [70, 90]),
    ],
)
def test_sort_and_search_apply_to_a_links_page_and_download(producer, box, query, max_hps):
    producer.post(box.url("share"))
    box.refresh_from_db()
    link = box.url("shared", box.share_token)
    assert [
        row.max_hp for row in Client().get(f"{link}?{query}").context["listing"].page
    ] == max_hps
    lines = download(Client(), f"{link}export.txt?{query}").decode().splitlines()
    assert [int(line.split()[-1]) for line in lines] == max_hps


@pytest.mark.skipif(connection.vendor != "sqlite", reason="The plan's words are SQLite's.")
@pytest.mark.parametrize("sort", SORTS)
def test_each_sort_is_read_from_its_index(box, sort):
    plan = box.pokemon.sorted_by(sort).explain()
    assert f"pokemon_by_{sort}" in plan
    assert "TEMP B-TREE" not in plan


def test_the_table_has_badges_and_only_the_columns_in_use(producer, box):
    page = words(producer.get(box.url()))
    assert "Pokémon CP IV % HP" in page
    assert "Mr. Mime Galar Purified 1500 0.0 80/80" in page
    assert "Lugia Lucky 2094 100 146/146" in page
    box.pokemon.update(iv=None)
    assert "Pokémon CP HP" in words(producer.get(box.url() + "?q=marsh"))


@pytest.mark.parametrize("in_admin", [False, True])
def test_editing_the_details(producer, box, in_admin):
    pk = box.pokemon.get(cp=2094).pk
    url = f"/admin/inventory/pokemon/{pk}/change/" if in_admin else box.url("edit", box.pk, pk)
    typed = fields(producer.get(url)) | {"iv": "100.1", "shadow": "purified", "weight": "3.25"}
    del typed["lucky"]
    refused = producer.post(url, typed)
    assert "The IV must be from 0 to 100." in words(refused)
    producer.post(url, fields(refused) | {"iv": "95.6"})
    assert values(box)[-1][5:] == (95.6, "purified", False, 3.25, 5.2)


def test_a_script_that_leaves_the_details_out_keeps_them(producer, box):
    url = box.url("edit", box.pk, box.pokemon.get(cp=2094).pk)
    producer.post(url, {"name": "Lugia", "current_hp": 1, "max_hp": 146, "cp": 2094})
    assert values(box)[0] == ("Lugia", 1, 146, "", 2094, 100, "", True, 216.5, 5.2)


def test_twins_in_another_order_keep_their_details(db):
    head, light, heavy = "Name,HP,Weight\n", "Mew,9,3kg\n", "Mew,9,4kg\n"
    box = storing.store(read("inventory", head + light + heavy))
    plan = plan_for(box, read("inventory", head + heavy + light), "update")
    assert not plan.changes_anything


def test_heal_all_keeps_to_the_search_and_says_so_when_none_are_left(producer, box):
    box.pokemon.update(current_hp=1)
    url = box.url("heal") + "?q=shadow&sort=iv"
    assert producer.post(url, {"all": ""}).url == box.url() + "?q=shadow&sort=iv"
    assert box.pokemon.needing_healing().count() == 3
    page = words(producer.get(box.url("heal") + "?status=fainted"))
    assert "No Pokémon under Fainted needs healing now." in page
