from typing import Any

from django.db import migrations

from inventory.rules import _search_text


def _refold(apps: Any, schema_editor: object) -> None:
    model = apps.get_model("inventory.Pokemon")
    rows = model.objects.values_list("pk", "name", "search_text")
    stale = [
        model(pk=pk, search_text=text)
        for pk, name, stored in rows.iterator()
        if (text := _search_text(name)) != stored
    ]
    model.objects.bulk_update(stale, ["search_text"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("inventory", "0004_second_week")]

    operations = [migrations.RunPython(_refold, migrations.RunPython.noop)]
