import pytest
from collml.errors import TableError
from collml.tables.public import public_runs
from hypothesis import settings
from support import unavailable

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=200)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public():
    try:
        return public_runs()
    except TableError:
        return unavailable("needs the SPH tables: run `collml data fetch`, or set COLLML_DATA")


@pytest.fixture(scope="session")
def paper(public):
    return public[public.source == "valencia2019"]
