"""The real settings, pointed at a data folder that lasts for one run."""

import gc
import os
from tempfile import TemporaryDirectory

gc.set_threshold(50_000)  # As config/cli.py does.

_folder = TemporaryDirectory(prefix="lineup-tests-")
for name in [name for name in os.environ if name.startswith("LINEUP_")]:
    del os.environ[name]
os.environ["LINEUP_DATA_DIR"] = _folder.name
os.environ["LINEUP_TIME_ZONE"] = "UTC"

from config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Indexing the static files anew for each test's client would double the run's time.
WHITENOISE_AUTOREFRESH = True
if "sqlite" in DATABASES["default"]["ENGINE"]:  # noqa: F405
    # pytest-django doesn't know our backend for SQLite's, and would give each worker a file.
    DATABASES["default"]["TEST"] = {"NAME": ":memory:"}  # noqa: F405
    # A test's own database file need not outlast a power cut, so no commit waits for the disk.
    DATABASES["default"]["OPTIONS"]["init_command"] += "PRAGMA synchronous = OFF;"  # noqa: F405
