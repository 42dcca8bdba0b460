from django.apps import AppConfig


class ImportsConfig(AppConfig):
    name = "config.imports"

    def ready(self) -> None:
        from config.imports.models import clear_old_imports
        from config.web.erasing import clearing_expired

        clearing_expired.connect(clear_old_imports)
