"""1,000 kills. Every file opens, and holds all that the program had seen finish."""

import pytest

from harness import STUB
from killing import assert_kills_lose_nothing


@pytest.mark.parametrize(("count", "driver"), [(900, STUB), (100, {})], ids=["stub", "pocl"])
def test_random_kills(count, driver):
    assert_kills_lose_nothing(count, 2, driver)
