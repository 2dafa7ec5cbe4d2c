import os
from unittest.mock import patch

from airdata_platform_tests.defs.deployment import failure
from airdata_platform_tests.mine.homes import MODELS, load, with_assets, write
from airdata_platform_tests.warehouses.targets import SERVERS, on


@on(*SERVERS)
def test_a_users_models_and_frames_are_stored_on_a_server(target, tmp_path):
    write(target.path / "models", MODELS)
    target(*load(tmp_path, "2021-04-10", 2, 3, 2**53 + 1))
    assert target.rows("select * from host_sizes order by 1") == [(0, 1), (1, 2)]
    assert target.value("select listings from total") == 3
    assert "Nothing to build" in target("build").err
    with patch.dict(os.environ, target.environment), with_assets(target) as deployed:
        for _ in range(2):
            result = deployed.materialise(["dearer", "counted"], "boston|2021-04")
            assert result.success, failure(result)
    assert target.rows("select max(listing_id), max(new_price), count(*) from dearer") == [(2**53 + 1, 120, 3)]
    assert target.value("select n from counted") == 3
