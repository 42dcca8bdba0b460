import pytest

from tests.campus.presses import NOTES
from tests.factories import make_notebook


@pytest.fixture
def notebook(db):
    return make_notebook(NOTES)
