import pytest

from harness import BUILD, SOURCE, execute


@pytest.mark.threaded
@pytest.mark.parametrize(
    "name", sorted(path.stem for path in (SOURCE / "tests/unit").glob("test_*.c"))
)
def test_unit_tests_pass(name):
    execute(BUILD / "tests" / name)
