"""Two weeks of work on a new site, which leave data and changes of every kind."""

from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

SEASON = """Episode,Show date,Name,Days,Starting weight,Note
Pilot,2027-03-01,Maple,30,250,Ask about the bakery
Pilot,2027-03-01,Zoë,10,230,
Pilot,2027-03-01,Birch,5,240,=1+1
Finale,2027-06-01,Rowan,200,405,
Finale,2027-06-01,Hazel,20,225,
"""
SPECIAL = "Episode,Show date,Name,Days,Starting weight\nSpecial,{},Ash,{},250\nSpecial,{},{}\n"
BOX = """Name,HP,Max HP,CP,Form
Mew,5,6,1200,
Vulpix,9,40,310,Alola
Vulpix,40,40,295,
Flabébé,0,9,,
=Abra,5,6,88,
Onix,90,80,700,
"""
NEW_BOX = (
    "Name,HP,Max HP,CP,Form\nMew,2,6,1200,\nVulpix,9,40,310,Alola\nLugia,1,170,2100,\nbad,,,,\n"
)
MONDAY = """2026-11-02
Gym: roof under construction, 圖書館: Under Construction, Lab: under-construction
Pool: open, Lake under construction
2026-11-09
Gym: still under construction, 圖書館: reopened
"""
FRIDAY = (
    "Libary: under construction, Quad: no longer under construction\nDorm: under construction\n"
)
TABLE = "Place,Comment,Date\nTower,under construction,2026-11-20\nCafé,busy,2026-11-21\n"
CHAT = """[LINE] Chat history in Campus walk
Saved on: 2026/12/03 18:00

2026/12/01(Tue)
09:15\tMei\tMuseum: under construction
09:16\tKai\tthanks
09:40\tKai\t體育館: 施工中, Canteen: renovation
2026/12/02(Wed)
10:05\tMei\tBoat house: under construction, Chapel: under repair
10:30\tKai\tKiosk: under construction, Clinic: under construction
"""


def _file(name, text):
    return SimpleUploadedFile(name, text.encode())


def _into(target, how):
    return {"into": target, "confirm": target, how: "on"}


def talkshow(post):
    post("/talkshow/import/", text="Elm 30 200\nOak 5 190\nFir 15 200", name="Undated")
    post("/talkshow/import/", file=_file("season.csv", SEASON))
    special = SPECIAL.format("2027-04-01", 30, "2027-04-01", "Bay,30,245")
    post("/talkshow/import/", file=_file("special.csv", special))
    post("/talkshow/import/", text="START\nAl 3 200\nEND\nSTART\nBo 5 240\nEND", name="Drafts")
    post("/talkshow/1/withdraw/1/")
    post("/talkshow/1/guests/", name="Yew", days=7, starting_weight=180, note="Arrives late")
    post("/talkshow/1/guests/2/", name="Oak", days=6, starting_weight=191, note="Say “Oke”")
    post("/talkshow/1/guests/3/remove/")
    later = {"title": "Pilot", "show_date": "2027-03-08", "batch": 1, "initial-batch": 1}
    details = "/talkshow/2/details/"
    post(details, **later, move=post.preview(details, "move", **later))
    move = "/talkshow/2/guests/6/move/"
    post(move, episode=3, move=post.preview(move, "move", episode=3))
    special = SPECIAL.format("2027-04-11", 40, "2027-04-11", "Ivy,12,199")
    post("/talkshow/import/", file=_file("special.csv", special), **_into(4, "update"))
    sets = "START\nCy 4 210\nEND\nSTART\nDi 9 220\nEd 1 150\nEND"
    post("/talkshow/import/", text=sets, **_into("batch/2", "replace"))
    post("/talkshow/4/details/", title="Special", show_date="2027-04-11", batch=1)
    post("/talkshow/batch/1/rename/", title="Spring season")
    post("/talkshow/batch/1/share/")
    post("/talkshow/1/share/")
    post("/talkshow/1/revoke/")
    post("/talkshow/import/", text="Gum 2 300", name="Cancelled")
    post("/talkshow/9/delete/")


def inventory(post):
    post("/inventory/import/", file=_file("box.csv", BOX), skip_bad_lines="on", token="first")
    post("/inventory/1/pokemon/2/heal/")
    post("/inventory/1/pokemon/3/faint/")
    post("/inventory/1/pokemon/", name="Eevee", current_hp=1, max_hp=50, cp=400, form="Shiny")
    post("/inventory/1/pokemon/5/", name="Abra", current_hp=4, max_hp=7, cp=90)
    post("/inventory/1/pokemon/4/remove/")
    post("/inventory/1/heal/", all="")
    post("/inventory/1/dismiss/")
    update = _into(1, "update") | {"skip_bad_lines": "on"}
    post("/inventory/import/", file=_file("box.csv", NEW_BOX), **update)
    post("/admin/inventory/inventory/1/change/", title="Main box")
    post("/inventory/1/share/")
    post("/inventory/import/", text="Onix 0 80\nAbra 3 3", name="Spare")
    post("/inventory/import/", text="Ditto 2 9", into=2)
    post("/inventory/import/", text="Lapras 7 99\nOnix 8 80", **_into(2, "replace"))
    post("/inventory/2/delete/")
    post("/inventory/2/restore/")
    post("/inventory/2/heal/", all="")
    post("/inventory/2/undo/")


def campus(post):
    files = [_file("monday.txt", MONDAY), _file("friday.txt", FRIDAY), _file("table.csv", TABLE)]
    post("/campus/import/", file=files, name="November")
    post("/campus/1/note/", place="Bridge", comment="under construction")
    post("/campus/1/note/", place="Gym", comment="finished", day="2026-11-30")
    post("/campus/1/note/", place="Field", comment="track under construction")
    post("/campus/1/files/2/lines/1/", line="Library: under construction, Quad: open")
    post("/campus/1/mark/", place="Dorm", kind="finished")
    post("/campus/1/mark/", place="Tower", kind="no site")
    cause = post.preview("/campus/1/", "cause")
    post("/campus/1/dismiss-flag/", place=post.preview("/campus/1/", "place"), cause=cause)
    text = MONDAY.replace("Pool: open", "Pool: under construction") + "Zoo: quiet\n"
    post("/campus/1/files/1/edit/", name="week one.txt", day="2026-11-10", text=text)
    later = _file("friday.txt", FRIDAY + "Annex: under construction\n")
    post("/campus/import/", file=[later, _file("more.txt", "Shed: open")], **_into(1, "update"))
    post("/campus/1/files/3/remove/")
    post("/campus/1/share/", shows="now")
    post("/campus/import/", text="Gate: under construction", name="December")
    post("/campus/import/", text="Hall: under construction\nGate: open", **_into(2, "replace"))
    post("/campus/2/share/", shows="list")
    post("/campus/2/note/", place="Hall", comment="scaffolding is down")
    first = apps.get_model("campus.NoteFile").objects.filter(notebook=2).earliest("pk")
    post(f"/campus/2/files/{first.pk}/lines/2/", line="Gate: still under construction")
    post("/campus/2/undo/")
    post("/campus/import/", text="Old gym: under construction", name="Last year")
    post("/campus/3/delete/")


def edits_since_the_last_file(post):
    post("/inventory/1/pokemon/1/heal/")
    post("/inventory/1/pokemon/", name="Snorlax", current_hp=3, max_hp=200)
    post("/inventory/1/pokemon/7/remove/")
    post("/campus/new/", title="By hand")
    post("/campus/4/note/", place="Stairs", state="under construction")


def chat(post):
    post("/campus/import/", file=_file("chat.txt", CHAT), name="Walk")
    post("/campus/5/phrases/", extra_phrases="施工中")
    post("/campus/5/phrases/decline/", phrase="renovation")
    post("/campus/5/place/rename/", place="Boat house", name="Boathouse")
    post("/campus/5/note/", place="Museum", comment="finished")
    post("/campus/5/note/", place="Kiosk", state="finished")
    post("/campus/5/mark/", place="Clinic", kind="no site")
    post("/campus/5/share/", shows="now", shows_latest="on")


def links(post):
    """Leaves two sign-up answers waiting. Returns the addresses that people were sent."""
    post("/talkshow/3/share/")
    revoked = post.link("/talkshow/3/share/", "/talkshow/shared/")
    post("/talkshow/3/revoke/")
    post.client.post("/talkshow/3/signup/open/")
    signup = post.link("/talkshow/3/signup/", "/talkshow/join/")
    for name in ["Alder", "Larch", "Rowan"]:
        post.client.post(signup, {"name": name, "starting_weight": 260, "diet_start": "2027-05-02"})
    post("/talkshow/3/signup/1/accept/")
    invitation = post.link("/accounts/invite/", "/accounts/join/", name="Intern", campus="edit")
    return {"revoked": revoked, "signup": signup, "invitation": invitation}
