"""A row's controls can be told from every other row's, by a script and by a screen reader."""

import re

import pytest

TWINS = {
    "inventory": "Mew 1 9\nMew 1 9\nMew 9 9\nMew 9 9",
    "talkshow": "Al 1 300\nBo 1 300",
}


@pytest.mark.parametrize("label", TWINS)
def test_each_control_has_an_id_and_a_label_of_its_own(producer, label):
    page = producer.post(f"/{label}/import/", {"text": TWINS[label]}, follow=True).text
    listing = page.partition('id="listing"')[2]
    controls = re.findall(r"<(?:a|button)\s[^>]*aria-label=[^>]*>", listing)
    assert len(controls) >= 4
    for attribute in ["id", "aria-label"]:
        values = {re.search(rf'\s{attribute}="([^"]+)"', control)[1] for control in controls}
        assert len(values) == len(controls)
