"""Every route, and an address for each that leads to a record."""

import re

from django.contrib import admin
from django.test import Client
from django.urls import URLResolver, get_resolver

from campus.models import NoteFile
from config.web.jobs import all_jobs
from config.web.models import WelcomeLink
from inventory.models import Pokemon
from talkshow.models import Batch, Guest
from tests.factories import AnswerFactory, UserFactory


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


def filler():
    """Makes shared examples, and returns a function from a route to its address."""
    link = WelcomeLink.objects.create()
    maker = Client()
    maker.force_login(user := UserFactory(role="Producers"))
    for job in all_jobs():
        maker.post(f"/{job.label}/import/", {"text": job.example * (1 + (job.label == "talkshow"))})
    guest, pokemon = Guest.objects.earliest("pk"), Pokemon.objects.needing_healing().earliest("pk")
    file = NoteFile.objects.get()
    results = {job.label: job.result_model.objects.earliest("pk") for job in all_jobs()}
    results["talkshow/batch"] = Batch.objects.get()
    answers = AnswerFactory.create_batch(2, episode=results["talkshow"])
    for result in results.values():
        maker.post(result.url("share"))
        result.refresh_from_db()
    admins = {f"{m._meta.app_label}/{m._meta.model_name}": m for m in admin.site._registry}

    def address(route):
        result = next((r for key, r in reversed(results.items()) if route.startswith(key)), None)
        model = admins.get("/".join(route.split("/")[1:3]))
        values = {
            "pk": result and result.pk,
            "slug": result and result.share_token,
            "format": "csv",
            "guest": guest.pk,
            "answer": answers[-1].pk,
            "pokemon": pokemon.pk,
            "file": file.pk,
            "notefile": file.pk,
            "mention": file.mentions.earliest("pk").pk,
            "token": link.token,
            "id": user.pk,
            "object_id": getattr(model and model._base_manager.order_by("pk").first(), "pk", 1),
        }
        route = re.sub(r"\^?\(\?P<\w+>[^)]*\)(/?)\$?", r"campus\1", route)
        return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str(values.get(found[1], 1)), route)

    return address
