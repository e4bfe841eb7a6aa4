import os
from contextlib import closing
from importlib.util import find_spec

import pytest

# Without Dask these tests cannot even be imported. CI has it.
collect_ignore_glob = [] if find_spec("distributed") or os.environ.get("CI") else ["test_*.py"]


@pytest.fixture(scope="package")
def pool(tmp_path_factory):
    from tests.cluster.processes import Pool

    with closing(Pool(tmp_path_factory.mktemp("cluster"))) as pool:
        pool.start()
        yield pool
