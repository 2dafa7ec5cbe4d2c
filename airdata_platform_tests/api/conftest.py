import pytest

import airdata_platform


@pytest.fixture
def warehouse(demo):
    return airdata_platform.connect(demo.path)
