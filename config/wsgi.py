import os

from django.core.wsgi import get_wsgi_application

from config.ops.housekeeping import Housekeeping

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
_site = get_wsgi_application()

# This needs Django set up.
from config.web.erasing import clear_expired  # noqa: E402

application = Housekeeping(_site, clear_expired)
