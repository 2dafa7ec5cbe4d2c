from types import SimpleNamespace

import pytest

from airdata_platform_tests.models.project import Project


@pytest.fixture(scope="session")
def shared_project(demo, tmp_path_factory):
    return Project(tmp_path_factory.mktemp("dbt"), demo.path / "warehouse.duckdb")


@pytest.fixture
def project(shared_project):
    """The project, on the demo's data as it was published."""
    shared_project.reset()
    return shared_project


@pytest.fixture(scope="session")
def built(shared_project):
    """The statuses and the manifest of a plain `dbt build`."""
    shared_project.reset()
    return SimpleNamespace(statuses=shared_project.dbt_by_hand("build"), manifest=shared_project.manifest())
