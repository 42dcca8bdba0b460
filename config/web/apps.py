from django.apps import AppConfig
from django.db.models.signals import post_migrate


class WebConfig(AppConfig):
    name = "config.web"

    def ready(self) -> None:
        from config.web.accounts import create_groups

        # The jobs are installed ahead of this app, so their permissions exist by its turn.
        post_migrate.connect(create_groups, sender=self)
