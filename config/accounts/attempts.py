"""Failed sign-ins are stored as they were typed, and a password is sometimes typed as the name."""

from axes.models import AccessAttempt
from django.conf import settings
from django.utils import timezone


def clear_old_attempts(**kwargs: object) -> None:
    """Delete the attempts that no longer count towards a pause."""
    cutoff = timezone.now() - settings.AXES_COOLOFF_TIME
    AccessAttempt.objects.filter(attempt_time__lt=cutoff).delete()
