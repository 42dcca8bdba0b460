"""Requests that arrive together, on whichever database the run tests."""

import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests import samples
from tests.helpers import fields
from tests.site import PASSWORD, Visitor

IMPORT = "/inventory/import/"
SETS = "START\nAl 30 250\nEND\nSTART\nBo 5 240\nEND"


def together(*works):
    with ThreadPoolExecutor(len(works)) as pool:
        return [future.result() for future in [pool.submit(work) for work in works]]


@pytest.fixture
def owner(site):
    yield site.start(workers=2).owner()
    assert "ERROR" not in site.log


def sending(visitor, url, **typed):
    """Opens a form now, to be sent later."""
    return partial(visitor.post, url, **fields(visitor.get(url)) | typed)


def link_in(page):
    return re.search(r"/accounts/join/[\w-]+/", page.text)[0]


def test_only_one_of_a_race_makes_the_first_account(site):
    link = site.start(workers=2).welcome_path

    def racer(name):
        visitor = Visitor(site)
        visitor.get(link)
        return lambda: (
            visitor.post(link, username=name, password1=PASSWORD, password2=PASSWORD).status
        )

    assert sorted(together(*map(racer, "abcd"))) == [200, 404, 404, 404]
    assert site.ask("User.objects.count()") == "1"


def test_only_one_of_a_race_uses_an_invitation(site):
    page = site.start(workers=2).owner().post("/accounts/invite/", name="A friend", campus="view")
    link = link_in(page)
    typed = {"password1": PASSWORD, "password2": PASSWORD}
    answers = together(*(sending(Visitor(site), link, username=name, **typed) for name in "abcd"))
    assert sorted(each.status for each in answers) == [200, 404, 404, 404]
    assert site.ask("User.objects.count()") == "2"
    assert "Not Found: /accounts/join/…" in site.log
    assert link not in site.log


def test_only_one_of_a_race_between_invitations_gets_a_username(site, owner):
    typed = {"username": "sam", "password1": PASSWORD, "password2": PASSWORD}
    pages = [owner.post("/accounts/invite/", name=name, campus="view") for name in "ABC"]
    answers = together(*(sending(Visitor(site), link_in(page), **typed) for page in pages))
    assert sorted("already exists" in each.text for each in answers) == [False, True, True]
    assert site.ask("User.objects.count(), Invitation.objects.count()") == "2 2"


def test_a_double_click_leaves_one_invitation(site, owner):
    together(*[sending(owner, "/accounts/invite/", name="Sam", campus="view")] * 6)
    assert site.ask("Invitation.objects.count()") == "1"


def test_a_double_click_imports_once(site):
    owner, data = site.start(workers=2).owner(), samples.pokemon_csv(5000)
    answers = together(*[lambda: owner.post(IMPORT, token="t", file=data)] * 4)
    assert {(each.status, each.path) for each in answers} == {(200, "/inventory/1/")}
    assert site.ask("Pokemon.objects.count()") == "5000"


def test_a_double_click_on_the_first_account_signs_both_halves_in(site):
    visitors = [Visitor(site), Visitor(site.start(workers=2))]
    typed = {"username": "owner", "password1": PASSWORD, "password2": PASSWORD}
    answers = together(*(sending(each, site.welcome_path, **typed) for each in visitors))
    assert [(each.status, each.path) for each in answers] == [(200, "/")] * 2


def test_a_double_click_saves_one_episode_and_adds_one_pokemon(site, owner):
    owner.post(IMPORT, text="Mew 1 2")
    episode = sending(owner, "/admin/talkshow/episode/add/", title="Pilot")
    pokemon = sending(owner, "/inventory/1/pokemon/", name="Abra", current_hp=1, max_hp=2)
    assert {each.status for each in together(*[episode, pokemon] * 3)} == {200}
    assert site.ask("Episode.objects.count(), Pokemon.objects.count()") == "1 2"


def test_only_one_of_simultaneous_edits_to_a_field_is_saved(owner):
    owner.post(IMPORT, text="Mew 0 9")
    edits = [sending(owner, "/inventory/1/pokemon/1/", current_hp=hp) for hp in range(1, 7)]
    told = ["Someone else made this" in each.text for each in together(*edits)]
    assert sorted(told) == [False] + [True] * 5


def test_simultaneous_edits_to_different_guests_are_all_kept(site, owner):
    owner.post("/talkshow/import/", text="\n".join(f"G{n} 30 250" for n in range(6)))
    url = "/admin/talkshow/episode/1/change/"
    together(*(sending(owner, url, **{f"guests-{n}-days": n + 1}) for n in range(6)))
    assert site.ask("sorted(Guest.objects.values_list('days', flat=True))") == "[1, 2, 3, 4, 5, 6]"


def test_simultaneous_sign_ups_are_stored_and_accepted_once(site, owner):
    owner.post("/talkshow/import/", text="Al 30 250")
    owner.post("/talkshow/1/signup/open/")
    link = re.search(r"/talkshow/join/[\w-]+/", owner.get("/talkshow/1/signup/").text)[0]
    presses = [sending(owner, link, name=name, days=5, starting_weight=200) for name in "BC"]
    assert {each.status for each in together(*presses * 3)} == {200}
    page = owner.get("/talkshow/1/signup/").text
    accepts = re.findall(r"/talkshow/1/signup/\d+/accept/", page)
    assert len(accepts) == 2
    answers = together(*(partial(owner.post, url) for url in accepts * 3))
    assert {each.status for each in answers} == {200}
    assert site.ask("Guest.objects.count(), Change.objects.count()") == "3 3"


def test_a_change_is_undone_once(site, owner):
    owner.post(IMPORT, text="Mew 1 2")
    owner.post("/inventory/1/pokemon/1/remove/")
    together(*[partial(owner.post, "/inventory/1/undo/", change=2)] * 4)
    assert site.ask("Pokemon.objects.count(), Change.objects.count()") == "1 3"


def test_deleting_an_inventory_during_its_replacement(site, owner):
    data = samples.pokemon_csv(30_000)
    for pk in range(1, 4):
        owner.post(IMPORT, text="Mew 1 2")
        replace = partial(owner.post, IMPORT, file=data, into=pk, replace="on", confirm=pk)
        replaced, deleted = together(replace, partial(owner.post, f"/inventory/{pk}/delete/"))
        assert (replaced.status in (200, 404), deleted.status) == (True, 200)
    assert site.ask("Inventory.objects.count()") == "0"


@pytest.mark.parametrize("for_good", [False, True])
def test_deleting_a_batch_while_guests_are_added(site, owner, for_good):
    for pk in range(1, 6):
        owner.post("/talkshow/import/", text=SETS)
        guest = {"episode": 2 * pk, "days": 1, "starting_weight": 9}
        adds = [partial(owner.post, "/admin/talkshow/guest/add/", name=n, **guest) for n in "XYZ"]

        def delete(url=f"/talkshow/batch/{pk}/"):
            answer = owner.post(url + "delete/")
            return owner.post(url + "delete-for-good/") if for_good else answer

        assert {each.status for each in together(delete, *adds)} <= {200, 404}
    assert site.ask("Episode.objects.count(), Guest.objects.exists()") == f"0 {not for_good}"


def test_guests_who_cross_between_episodes_do_not_deadlock(site, owner):
    for name in ["Al", "Bo"]:
        owner.post("/talkshow/import/", text=f"{name} 30 250")
    for al, bo in [(2, 1), (1, 2)] * 4:
        moves = [
            sending(owner, f"/admin/talkshow/guest/{pk}/change/", episode=to)
            for pk, to in [(1, al), (2, bo)]
        ]
        assert [each.path for each in together(*moves)] == ["/admin/talkshow/guest/"] * 2


def test_an_episode_that_joins_a_batch_while_both_are_changed_does_not_deadlock(site, owner):
    owner.post("/talkshow/import/", text=SETS)
    script = """
import threading
from talkshow.models import Batch, Episode
from config.web.history.recording import changing

stale = Episode.objects.create(title="Alone")
Episode.objects.filter(pk=stale.pk).update(batch=1)

def lock_all():
    with changing(batch := Batch.objects.get()) as change:
        change.lock(*batch.episodes.all())

with changing(stale):
    (rival := threading.Thread(target=lock_all)).start()
    rival.join(1)
    stale.save()
rival.join()
"""
    done = site.run("shell", "-v0", "-c", script)
    assert (done.returncode, done.stderr) == (0, "")


def test_previewing_moves_while_the_episode_is_deleted_and_restored_does_not_deadlock(
    postgres_site, owner
):
    owner.post("/talkshow/import/", text="Cy 9 200")
    owner.post("/talkshow/import/", text=SETS)

    def preview(episode, guest, to):
        url = f"/talkshow/{episode}/guests/{guest}/move/"
        return [owner.post(url, episode=to, days=3).status for _ in range(24)]

    def delete_and_restore():
        actions = ["delete", "restore"] * 12
        return [owner.post(f"/talkshow/2/{action}/").status for action in actions]

    previews = [partial(preview, 1, 1, to=2), partial(preview, 2, 2, to=1)] * 2
    *previewed, trashed = together(*previews, delete_and_restore)
    assert set(trashed) == {200}
    for statuses in previewed:
        assert set(statuses) <= {200, 404}  # The episode's pages are gone while it is in the trash.
    assert previewed[0] == [200] * 24
