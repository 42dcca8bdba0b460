from config.formats.limits import MAX_NAME_LENGTH
from config.formats.reading import Reading
from config.formats.text import shorten
from config.web.bulk import insert_rows
from config.web.history.recording import changing
from config.web.models import as_json
from talkshow.models import Batch, Episode, Guest
from talkshow.parsing import ParsedEpisode, ParsedGuest


def store(reading: Reading[ParsedEpisode], name: str = "") -> Episode | Batch:
    with changing() as change:
        result, episodes = _make(reading, name)
        guests = (
            (episode.pk, *guest)
            for episode, each in zip(episodes, reading.records, strict=True)
            for guest in each.guests
        )
        insert_rows(Guest, ["episode_id", *ParsedGuest._fields], guests)
        change.summary = f"Imported {result.tally}"
    return result


def _make(reading: Reading[ParsedEpisode], name: str) -> tuple[Episode | Batch, list[Episode]]:
    """One episode stands alone. Several make a batch."""
    parsed, caveats = reading.records, as_json(reading.caveats)
    if len(parsed) == 1:
        title = name or parsed[0].title or reading.title
        only = Episode.objects.create(title=title, show_date=parsed[0].show_date, caveats=caveats)
        return only, [only]
    batch = Batch.objects.create(title=name or reading.title, caveats=caveats)
    stem = shorten(batch.title, MAX_NAME_LENGTH - len(f", set {len(parsed)}"))
    return batch, Episode.objects.bulk_create(
        Episode(title=each.title or f"{stem}, set {n}", show_date=each.show_date, batch=batch)
        for n, each in enumerate(parsed, 1)
    )
