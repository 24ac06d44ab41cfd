import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.formatting import number, share


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (2.3000000000000003, "2.3"),
        (-5780.83, "−5781"),
        (123456.7, "123,457"),
        (999.99, "1000"),
        (0.00079123, "0.0007912"),
        (-3.16081e-15, "−3.161×10⁻¹⁵"),
        (2.5e12, "2.5×10¹²"),
        (-0.0, "0"),
        (float("nan"), "—"),
        (float("inf"), "—"),
    ],
)
def test_numbers_read_as_in_a_textbook(value, text):
    assert number(value) == text


@given(st.floats(-1e300, 1e300, allow_subnormal=False))
def test_a_number_keeps_four_digits(value):
    text = (
        number(value)
        .replace("×10", "e")
        .translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ","))
    )
    assert float(text) == pytest.approx(value, rel=5.01e-4, abs=0)


def test_nearly_one_does_not_read_as_one():
    assert [share(value) for value in (0.96889, 0.9999937, 1.0)] == ["0.969", "0.99999", "1.000"]
