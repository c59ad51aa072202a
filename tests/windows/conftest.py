import pytest
from wine_harness import new_windows


@pytest.fixture(scope="session", autouse=True)
def _windows(_clean_environment, tmp_path_factory):
    with new_windows(tmp_path_factory.mktemp("wine")):
        yield
