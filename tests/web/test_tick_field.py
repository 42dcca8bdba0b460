import pytest
from django import forms

from config.web.forms import TickField


class Ticks(forms.Form):
    usually_off = TickField()
    usually_on = TickField(default=True)


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        ([None, ""], [False, True]),
        (["on", "1", "True", "yes", True], [True, True]),
        (["off", "OFF", "0", "false", "no", False], [False, False]),
    ],
)
def test_a_tick_is_what_was_sent_or_else_its_default(sent, expected):
    for value in sent:
        form = Ticks({} if value is None else dict.fromkeys(Ticks.base_fields, value))
        assert form.is_valid()
        assert list(form.cleaned_data.values()) == expected
