import pytest

from inventory.importing import storing
from tests.helpers import read


@pytest.fixture
def box(db):
    text = "Ditto 0 0\nFlabébé 9 9\nMew 5 6\nOnix 0 80\nFlareon 5 60\n100%_ 7 7"
    return storing.store(read("inventory", text), "Box")
