from django.db import transaction

from config.formats.limits import MAX_NAME_LENGTH
from config.formats.reading import Reading
from config.formats.text import shorten
from config.web.bulk import insert_rows
from config.web.fields import searchable
from config.web.models import as_json
from talkshow.models import Batch, Episode, Guest
from talkshow.parsing import ParsedEpisode


@transaction.atomic
def store(reading: Reading[ParsedEpisode], name: str = "") -> Episode | Batch:
    """One episode stands alone. Several make a batch."""
    parsed, caveats = reading.records, as_json(reading.caveats)
    result: Episode | Batch
    if len(parsed) == 1:
        title = name or parsed[0].title or reading.title
        result = Episode.objects.create(title=title, show_date=parsed[0].show_date, caveats=caveats)
        episodes = [result]
    else:
        result = Batch.objects.create(title=name or reading.title, caveats=caveats)
        stem = shorten(result.title, MAX_NAME_LENGTH - len(f", set {len(parsed)}"))
        episodes = Episode.objects.bulk_create(
            Episode(title=each.title or f"{stem}, set {n}", show_date=each.show_date, batch=result)
            for n, each in enumerate(parsed, 1)
        )
    insert_rows(
        Guest,
        ["episode_id", "withdrawn", "search_text", "name", "days", "starting_weight"],
        (
            (episode.pk, False, searchable(guest.name), *guest)
            for episode, each in zip(episodes, parsed, strict=True)
            for guest in each.guests
        ),
    )
    return result
