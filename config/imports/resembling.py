"""Finding the stored result that a file may be a newer copy of."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet

_SAMPLE_SIZE = 200


def most_alike(
    records: Sequence[object], rows: QuerySet[Any], owner: str, name: str, detail: str
) -> int | None:
    """Return the id of the result that holds most of a sample of records, if that is over half.

    A record and a row are alike if they agree in the fields `name` and `detail`. The field `owner`
    leads from a row to its result. Of two results that hold as many, the later one wins.
    """
    step = len(records) // _SAMPLE_SIZE + 1
    sample = set(map(attrgetter(name, detail), records[::step]))
    namesakes = rows.filter(**{f"{name}__in": [key[0] for key in sample]})
    shared: Counter[int] = Counter()
    for pk, *key in set(namesakes.values_list(owner, name, detail)):
        if pk and tuple(key) in sample:
            shared[pk] += 1
    best = max(shared, key=lambda pk: (shared[pk], pk), default=0)
    return best if 2 * shared[best] > len(sample) else None
