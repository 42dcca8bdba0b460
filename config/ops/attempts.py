"""Failed sign-ins are stored as they were typed, and a password is sometimes typed as the name."""

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.conf import settings
from django.utils import timezone


def clear_old_attempts() -> None:
    """Delete the attempts that no longer count towards a pause."""
    cutoff = timezone.now() - settings.AXES_COOLOFF_TIME
    for model in [AccessAttempt, AccessFailureLog, AccessLog]:
        model._default_manager.filter(attempt_time__lt=cutoff).delete()
