"""A case saves `before`, runs `by_hand`, and updates from `after` with its `flags`.

The update must print `out`, its messages must match `says`, and `then` must be true. Only a
case with an `answer` may ask. Its questions must then match `asks`, and each is given that answer.
"""

import re
import tomllib

import pytest
from django.apps import apps

from config.web.history.models import Change
from config.web.history.undo import undo
from tests.helpers import records
from tests.web.test_commands import FOLDER, run

CASES = tomllib.loads((FOLDER / "updates.toml").read_text())


def visible(found):
    """What an update added stays in the trash when that is undone."""
    episodes = apps.get_model("talkshow.Episode")
    trashed = {row["id"] for row in found[episodes] if row["deleted_at"]}
    found[episodes] = [row for row in found[episodes] if row["id"] not in trashed]
    guests = apps.get_model("talkshow.Guest")
    found[guests] = [row for row in found[guests] if row["episode_id"] not in trashed]
    return found


@pytest.mark.parametrize("name", CASES)
def test_case(db, tmp_path, name):
    case = CASES[name]
    models = {model.__name__: model for model in apps.get_models()}
    files = []
    for folder, file_name in [
        ("before", "list.txt"),
        ("after", case.get("after_name", "list.txt")),
    ]:
        (tmp_path / folder).mkdir()
        files.append(tmp_path / folder / file_name)
        files[-1].write_text(case.get(folder, case["before"]))
    address = run(case["command"], "--save", files[0])[2].split()[-1]
    exec(case.get("by_hand", ""), models)
    before, last = visible(records()), Change.objects.order_by("pk").last()

    def update():
        flags = case.get("flags", "").split()
        command = [case["command"], "--into", address, "--update", *flags, files[1]]
        stored = records()
        status, out, said = run(*command)
        if not (ids := re.findall(r"--leave (\S+)", said)):
            return status, out, said
        assert (status, out, records()) == (1, "", stored)
        assert re.search(case["asks"], said)
        return run(*command, *(f"--{case['answer']}={each}" for each in ids))

    status, out, said = update()
    assert (status, out) == (0, case["out"])
    assert re.search(case.get("says", ""), said.replace(str(files[1]), "FILE"), re.I | re.S)
    assert eval(case.get("then", "True"), models)

    after = records()
    assert (update()[1], records()) == (case["out"], after)
    for change in Change.objects.filter(pk__gt=last.pk):
        undo(change)
    assert visible(records()) == before
    assert update()[1] == case["out"]
