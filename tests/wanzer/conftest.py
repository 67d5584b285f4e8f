import pytest

from tests.wanzer.staging import Stage


@pytest.fixture
def stage():
    return Stage()
