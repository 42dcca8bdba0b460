"""A name is also found without its punctuation. `search_text` held only the folded name."""

import unicodedata

from django.apps.registry import Apps
from django.db import migrations


def _add_bare_names(apps: Apps, schema_editor: object) -> None:
    model = apps.get_model("inventory.Pokemon")
    stale = []
    for pk, text in model.objects.values_list("pk", "search_text").iterator():
        name = text.partition("\n")[0]
        bare = "".join(each for each in name if unicodedata.category(each)[0] not in "PZ")
        if bare != name:
            stale.append(model(pk=pk, search_text=f"{name}\n{bare}"))
    model.objects.bulk_update(stale, ["search_text"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("inventory", "0004_second_week")]

    operations = [migrations.RunPython(_add_bare_names, migrations.RunPython.noop)]
