import pytest

from taxonomy import Store, harvest
from tests.taxonomy.helpers import DEMO


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "store.db", create=True) as opened:
        yield opened


@pytest.fixture(scope="session")
def demo_db(tmp_path_factory):
    database = tmp_path_factory.mktemp("demo") / "demo.db"
    harvest(DEMO, database)
    return database
