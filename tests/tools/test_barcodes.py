import pytest
from hypothesis import given
from hypothesis import strategies as st

from platewise.tools import PlatewiseError
from platewise.tools.catalog.barcodes import barcode_key


@pytest.mark.parametrize("form", ["042563008123", "42563008123", "0042563008123", "000042563008123", "0 42563-00812 3"])
def test_every_form_is_one_key(form):
    assert barcode_key(form) == "00042563008123"


def test_short_codes():
    assert barcode_key("04963406") == barcode_key("00000004963406") == barcode_key("049000006346")
    assert barcode_key("96385074") == "00000096385074"


@given(st.integers(10**10, 10**12), st.integers(1, 9))
def test_a_wrong_check_digit_is_named(body, slip):
    check = -sum(int(digit) * (3, 1)[at % 2] for at, digit in enumerate(reversed(str(body)))) % 10
    assert barcode_key(f"{body}{check}") == f"{body}{check}".zfill(14)
    with pytest.raises(PlatewiseError, match="wrong check digit"):
        barcode_key(f"{body}{(check + slip) % 10}")
