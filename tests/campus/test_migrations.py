from django.core.management import call_command

from campus.models import Mention
from tests.factories import make_notebook


def test_stored_notes_that_say_the_chinese_phrase_come_to_list_their_places(transactional_db):
    notebook = make_notebook("圖書館：施工中\n湖：正常\n體育館：已完工，東側施工中")
    sites = notebook.mentions.under_construction_now().values_list("place", flat=True)
    call_command("migrate", "campus", "0012", verbosity=0)
    try:
        Mention.objects.filter(place="體育館").update(says_finished=True)
        assert list(sites.all()) == []
    finally:
        call_command("migrate", verbosity=0)
    assert list(sites.all()) == ["圖書館", "體育館"]
