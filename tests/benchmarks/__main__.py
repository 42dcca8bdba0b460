"""`make bench`: Lineup beside its peers, as a Markdown table."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks import commands
from tests.benchmarks.history import history
from tests.benchmarks.pages import Served
from tests.site import Site

print("| Work | Lineup | Reference | Result |\n|---|---|---|---|")
with TemporaryDirectory() as name:
    folder = Path(name)
    commands.save(folder)
    commands.start_up(folder)
    commands.workbook_against_csv(folder)
    history(folder)
    site = Site(folder / "served")
    try:
        served = Served(site.start(workers=2))
        served.imports_and_downloads()
        served.against_datasette()
        served.growth()
        served.sorts()
        served.after_a_write()
        served.campus_against_inventory()
        served.polling()
        served.load()
    finally:
        site.stop()
