import warnings

import pytest

from conceptlearn import Notice
from tests.databases.shops import ENGINES, new_store, returns_often, shop, write_folder


@pytest.fixture(autouse=True)
def without_notices():
    """Every database has one, about its keys."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", Notice)
        yield


@pytest.fixture(params=ENGINES)
def store(request, tmp_path):
    with new_store(request.param, tmp_path) as made:
        yield made


@pytest.fixture
def folder(tmp_path):
    return write_folder(shop(returns_often), tmp_path / "shop")
