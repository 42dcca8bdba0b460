import pytest
from django.db import OperationalError

from config.ops.capacity import CapacityMiddleware
from config.ops.errors import storage_failure_page


@pytest.mark.parametrize(
    ("error", "fails_the_queue"),
    [("canceling statement due to lock timeout", False), ("connection refused", True)],
)
def test_only_a_database_that_is_down_fails_the_writers_in_the_queue(rf, error, fails_the_queue):
    middleware = CapacityMiddleware(
        lambda sent: storage_failure_page(sent, OperationalError(error))
    )
    assert middleware(rf.post("/inventory/import/")).status_code == 503
    assert bool(middleware.queues["write"].failed_at) == fails_the_queue
