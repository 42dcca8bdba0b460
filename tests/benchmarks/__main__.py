"""`make bench`: Lineup beside its peers, as a Markdown table. Name parts to run only those."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks import commands, history, pages, phone

PARTS = {
    "phone": phone.phone,
    "datasette": pages.datasette,
    "save": commands.save,
    "import-export": commands.import_export,
    "commands": commands.commands,
    "history": history.history,
    "growth": pages.growth,
    "load": pages.load,
}

names = sys.argv[1:] or list(PARTS)
if not set(names) <= set(PARTS):
    sys.exit(f"The parts are: {', '.join(PARTS)}.")
print("| Work | Lineup | Reference | Result |\n|---|---|---|---|")
for name in names:
    with TemporaryDirectory() as folder:
        PARTS[name](Path(folder))
