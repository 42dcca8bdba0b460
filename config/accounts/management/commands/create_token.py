from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser

from config.accounts.models import AccessToken
from config.ops.migrating import migrate_safely


class Command(BaseCommand):
    help = "Print a new access token for USER. It is listed, and revoked, on their account's page."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", metavar="USER")

    def handle(self, *args: Any, **options: Any) -> None:
        migrate_safely()
        user = User.objects.filter(username=options["user"], is_active=True).first()
        if not user:
            raise CommandError(f"There is no active account named {options['user']!r}.")
        self.stdout.write(AccessToken(user=user, name="Made by create_token").issue())
