from django.apps import AppConfig, apps
from django.conf import settings
from django.db.models.signals import post_migrate, pre_save


class AccountsConfig(AppConfig):
    name = "config.accounts"

    def ready(self) -> None:
        from config.accounts.revoking import revoke_for_lost_status
        from config.accounts.roles import create_groups
        from config.accounts.signing_in import clear_old_attempts
        from config.web.erasing import clearing_expired

        # Only apps with models get the signal. The jobs' permissions exist by this one's turn.
        post_migrate.connect(create_groups, sender=apps.get_app_config("web"))
        pre_save.connect(revoke_for_lost_status, sender=settings.AUTH_USER_MODEL)
        clearing_expired.connect(clear_old_attempts)
