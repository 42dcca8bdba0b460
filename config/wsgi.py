import os

from django.core.wsgi import get_wsgi_application
from django.utils.module_loading import import_string

from config.ops.housekeeping import _keep_doing

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = get_wsgi_application()
_keep_doing(import_string("config.web.trash._clear_expired"))
