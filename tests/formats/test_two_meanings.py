"""A line that can give two lists is refused with its cause, and its sure neighbours are read."""

import pytest

from campus.rules import PHRASE, PHRASE_PATTERN
from tests.helpers import read, refusal, said

CHAT = "2026/11/14（六）\n10:32\t小美\t圖書館：施工中\n10:33\t阿宏\t"
MARKDOWN = {"markdown": True}


def listed(text, **options):
    (file,) = read("campus", text, **options).records
    return [e.place for e in file.entries if e.state == PHRASE or PHRASE_PATTERN.search(e.comment)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[10:32] Dana: the gym is under construction", "“Dana” may be a chat's sender"),
        ("[7:05 PM, 11/14/2026] Dana: the gym is under construction", "someone in a chat"),
        ("[小美] [下午 3:20] 圖書館：施工中", "someone in a chat"),
        ("10:32 小美 圖書館：施工中", "Export the chat from the phone"),
        (CHAT + "@小美 體育館：施工中", "someone in a chat"),
        (CHAT + "更新：體育館施工中", "“更新” is not a place"),
        ("地點：圖書館\n狀態：施工中", "“狀態” is not a place"),
        ("Library: open; gym under construction", "may be about “Library” or another"),
        ("圖書館：開放，體育館施工中", "may be about “圖書館” or another"),
        ("圖書館：開放。體育館、游泳池：施工中", "“體育館” may be a place"),
        ("Library: open, Gym, Pool: under construction", "“Gym” may be a place"),
        ("施工中：圖書館、體育館", "“施工中” is not a place's name"),
        ("Under construction:\n- Library", "is not a place's name"),
        ("Spot,Under construction\nGym,Yes", "This says yes, but not to what"),
        ("Place,Under construction?\nGym,partly", "Write yes or no"),
        ("115/11/14~115/12/31 圖書館：施工中", "“115/11/14” may be a date"),
        ("2026/11/14 - 2026/12/31 Gym: under construction", "“2026/12/31” may be a date"),
        ("1151117 台達館：施工中", "“1151117” may be a date"),
    ],
)
def test_a_note_in_doubt(text, cause):
    assert cause in refusal("campus", text)


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("[10:32] Gym: under construction", ["Gym"]),
        ("[2026/11/14 晚上7:05:01] 小美: 圖書館：施工中", ["圖書館"]),
        (CHAT + "體育館還在施工中嗎？", ["圖書館"]),
        (CHAT + "宿舍：施工中 有人知道到何時嗎", ["圖書館", "宿舍"]),
        (CHAT + "請問：體育館施工中嗎", ["圖書館"]),
        (CHAT + "Gym: under construction, who knew?", ["圖書館", "Gym"]),
        ("Gym: shut; still under construction", ["Gym"]),
        ("圖書館：封閉，目前施工中\n宿舍：一樓、二樓施工中", ["圖書館", "宿舍"]),
        ("Gym: open; the roof is under construction", ["Gym"]),
        ("Lake: calm, ducks, Gym: under construction", ["Gym"]),
        ("Under construction: Gym, Update: under construction", ["Update"]),
        ("Place,Under construction,Notes\nGym,Yes,roof\nLake,No,calm", ["Gym"]),
        ("施工地點,是否施工中\n體育館,是\n成功湖,否\n宿舍,", ["體育館"]),
        ("下午3點 宿舍：施工中\n【公告】圖書館：施工中\n→東門：施工中", ["宿舍", "圖書館", "東門"]),
    ],
)
def test_a_note_that_is_sure(text, places):
    assert listed(text) == places


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("Library: open. Gym is under construction.", "follows a comma or a full stop"),
        ("圖書館：正在施工", "“圖書館” is not listed"),
    ],
)
def test_a_remark(text, remark):
    assert remark in said(read("campus", text))


def test_markdown():
    assert "of no place" in refusal("campus", "圖書館：開放\n體育館施工中", job_options=MARKDOWN)
    text = '+++\nx = "a: 施工中"\n+++\n:::info\n圖書館：施工中\n:::\n###### tags: `施工中`'
    assert listed(text, job_options=MARKDOWN) == ["圖書館"]


@pytest.mark.parametrize(
    ("job", "text", "cause"),
    [
        ("talkshow", "Ash 10 230\nTotal 10 230", "f:2: This row is a total"),
        ("inventory", "Mew 5 60\nTotal 5 60", "f:2: This row is a total"),
        ("talkshow", "Name,Days,Weight\nAsh,10,230\nGesamt,10,230", "f:3: This row is a total"),
        ("talkshow", "1 Ash 10 230", "f:1: This line has three numbers"),
        ("inventory", "名稱,HP,剩餘\n伊布,120,35", "f:1: What does “剩餘” hold?"),
        ("talkshow", "|Name|Days|Weight|\n|-|-|-|\n|Al|1|9|\n\nCall", "f:5: This line is not part"),
    ],
)
def test_a_record_in_doubt(job, text, cause):
    assert refusal(job, text).startswith(cause)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("1\nTotal 35 120", "Total"),
        ("Eevee HP 35/120", "Eevee"),
        ("Eevee: 35/120", "Eevee"),
        ("Name,HP\nEevee,35／120", "Eevee"),
    ],
)
def test_a_pokemon_that_is_sure(text, name):
    assert read("inventory", text).records[0][:3] == (name, 35, 120)


@pytest.mark.parametrize(
    ("text", "name"), [("START\nTotal 10 230\nEND", "Total"), ("Ash: 10 230", "Ash")]
)
def test_a_guest_who_is_sure(text, name):
    assert read("talkshow", text).records[0].guests[0].name == name
