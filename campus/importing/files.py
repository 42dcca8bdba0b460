"""Which stored file each newer one is: by its name and its notes, or else by asking."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from campus.importing.rows import NoteRow
from campus.models import NoteFile
from config.formats.text import counted, shorten
from config.imports.asking import pair_by_rank
from config.imports.matching import holding_most
from config.imports.plans import Plan


class Version(NamedTuple):
    """A file and its notes, as one side of an update has them."""

    path: str
    notes: Sequence[NoteRow]

    @property
    def name(self) -> str:
        """The name alone. A command names a file by its path, and a browser doesn't."""
        return self.path.replace("\\", "/").rpartition("/")[2]

    def __str__(self) -> str:
        places = ", ".join(dict.fromkeys(note.place for note in self.notes[:20]))
        words = f"{self.name}, with {counted(len(self.notes), 'note')}"
        return f"{words} on {shorten(places, 80)}" if places else words


def pair_files(
    plan: Plan[Any, Any],
    last: Mapping[int, Version],
    stored: Mapping[int, Version],
    read: Sequence[Version],
) -> dict[int, int]:
    """Return the index in `read` of each stored or removed file's newer copy."""
    in_files = {at: _words(version.notes) for at, version in enumerate(read)}
    shared: defaultdict[tuple[int, int], int] = defaultdict(int)
    namesakes = set()
    for known in [last, stored]:
        words = {pk: _words(version.notes) for pk, version in known.items()}
        for pk, at, count in holding_most(words, in_files):
            shared[pk, at] = max(shared[pk, at], count)
        for pk, version in known.items():
            for at, newer in enumerate(read):
                if version.name == newer.name:
                    namesakes.add((pk, at))
                    count = len(words[pk] & in_files[at])
                    if 2 * count > len(words[pk]):
                        shared[pk, at] = max(shared[pk, at], count)

    pairs: dict[int, int] = {}
    sure = namesakes & shared.keys()
    versions = {**stored, **last}
    same_path = {(pk, at) for pk, at in sure if versions[pk].path == read[at].path}
    for candidates in [same_path, sure]:
        pairs |= _unrivalled(_free(candidates, pairs))

    alike: defaultdict[int, dict[int, tuple[int, ...]]] = defaultdict(dict)
    for pk, at in _free(namesakes | shared.keys(), pairs):
        alike[at][pk] = (shared.get((pk, at), 0), (pk, at) in namesakes)

    return pairs | pair_by_rank(plan, NoteFile, alike, last, stored, read)


def _words(notes: Iterable[NoteRow]) -> set[tuple[str, str]]:
    return {(note.place, note.comment) for note in notes}


def _free(candidates: Iterable[tuple[int, int]], pairs: Mapping[int, int]) -> list[tuple[int, int]]:
    taken = set(pairs.values())
    return [(pk, at) for pk, at in candidates if pk not in pairs and at not in taken]


def _unrivalled(candidates: Sequence[tuple[int, int]]) -> dict[int, int]:
    of_stored = Counter(pk for pk, _ in candidates)
    of_read = Counter(at for _, at in candidates)
    return {pk: at for pk, at in candidates if of_stored[pk] == of_read[at] == 1}
