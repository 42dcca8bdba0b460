"""The admin's log of the jobs' records becomes the start of their history."""

from typing import Any

from django.contrib.admin.models import LogEntry
from django.db import migrations

# Each logged model, and the foreign key to its result.
RESULT_FIELDS = {
    "talkshow.batch": "",
    "talkshow.episode": "",
    "talkshow.guest": "episode",
    "inventory.inventory": "",
    "inventory.pokemon": "inventory",
    "campus.notebook": "",
}


def _adopt(apps: Any, schema_editor: object) -> None:
    logs = apps.get_model("admin.LogEntry").objects.exclude(content_type=None)
    for log in list(logs.select_related("content_type", "user").order_by("pk")):
        label = f"{log.content_type.app_label}.{log.content_type.model}"
        if label not in RESULT_FIELDS:
            continue
        if not (record := apps.get_model(label).objects.filter(pk=log.object_id).first()):
            continue
        result = getattr(record, RESULT_FIELDS[label], record)
        said = LogEntry(change_message=log.change_message).get_change_message()
        change = apps.get_model("web.Change").objects.create(
            who=log.user.username,
            when=log.action_time,
            summary=f"Edited “{log.object_repr}” in the admin",
            # The forms' hidden field was logged as if someone had typed in it.
            details=[said.replace(" and revision", "")],
        )
        change.entries.create(result=f"{result._meta.label_lower}:{result.pk}")
        log.delete()


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("campus", "0002_trash"),
        ("inventory", "0002_trash"),
        ("talkshow", "0002_trash"),
        ("web", "0002_history"),
    ]

    operations = [migrations.RunPython(_adopt, migrations.RunPython.noop)]
