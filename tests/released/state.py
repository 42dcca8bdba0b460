"""What a site holds and offers, in a form that two releases can compare."""

import io
import json

import openpyxl

TABLES = """
import json
from django.apps import apps
found = {}
for label in ["talkshow", "inventory", "campus", "auth"]:
    for model in apps.get_app_config(label).get_models(include_auto_created=True):
        found[model._meta.db_table] = list(model._base_manager.order_by("pk").values())
print(json.dumps(found, default=str))
"""
NAMES = """
import importlib, pkgutil
for package in map(importlib.import_module, ["config", "talkshow", "inventory", "campus"]):
    for found in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        module = importlib.import_module(found.name)
        own = [k for k, v in vars(module).items() if getattr(v, "__module__", "") == found.name]
        print(found.name, *[name for name in own if not name.startswith("_")])
"""


def tables(site):
    return json.loads(site.run("shell", "-v0", "-c", TABLES).stdout)


def downloads(visitor, paths):
    found = {}
    for path in paths:
        found[path] = {
            ending: visitor.get(f"{path}export.{ending}").text for ending in ["txt", "csv", "json"]
        }
        with visitor.opener.open(f"{visitor.site.url}{path}export.xlsx") as response:
            book = openpyxl.load_workbook(io.BytesIO(response.read()))
        found[path]["xlsx"] = str(list(book.active.values))
    return found
