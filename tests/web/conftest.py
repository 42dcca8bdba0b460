import pytest

from config.web.jobs import get_job
from tests.routes import filler


@pytest.fixture(params=["talkshow", "inventory", "campus"])
def job(request):
    return get_job(request.param)


@pytest.fixture
def result(producer, job):
    """The job's example, imported as its button does."""
    producer.post(f"/{job.label}/import/", {"text": job.example})
    return job.result_model.objects.get()


@pytest.fixture
def fill(db):
    return filler()
