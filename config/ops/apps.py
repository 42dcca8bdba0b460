from django.apps import AppConfig


class OpsConfig(AppConfig):
    name = "config.ops"

    def ready(self) -> None:
        from config.ops.attempts import clear_old_attempts
        from config.web.erasing import clearing_expired

        clearing_expired.connect(clear_old_attempts)
