import pytest
from hypothesis import given
from hypothesis import strategies as st

from co2cast.printing import compact, fixed, number, percent


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        (number(0.012345), "0.0123"),
        (number(-233167.4), "−233,167"),
        (number(0), "0"),
        (number(2.5e-9), "2.50e−09"),
        (number(float("nan")), "–"),
        (fixed(-0.001), "0.00"),
        (percent(0.9999), ">99%"),
        (percent(0.0001, 1), "<0.1%"),
        (percent(1), "100%"),
        (compact(49048037175), "49.05bn"),
        (compact(-250_000), "−250k"),
        (compact(0.1 + 0.2), "0.3"),
    ],
)
def test_examples(printed, expected):
    assert printed == expected


@given(st.floats(-1e18, 1e18, allow_subnormal=False))
def test_a_printed_number_reads_back_to_three_digits(value):
    text = number(value).replace("−", "-").replace(",", "")
    assert float(text) == pytest.approx(value, rel=5.1e-3)
