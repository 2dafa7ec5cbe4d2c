from datetime import date, datetime

import pandas as pd
import pytest

from airdata_platform.errors import AirdataError
from airdata_platform.pipeline.mine.frame_columns import rows_of
from airdata_platform.pipeline.mine.frames import restore_frames, store_frame


def store(airdata, partition, **columns):
    store_frame(airdata.home, [], "things", partition, rows_of(pd.DataFrame(columns)))


def test_partitions_may_differ_in_their_columns(airdata):
    store(airdata, "a", n=[1], note=[None])
    store(airdata, "b", n=[2.5], note=["x"], day=[date(2024, 1, 2)])
    store(airdata, "c", n=[], note=[])
    wanted = [(1, None, "a", None), (2.5, "x", "b", date(2024, 1, 2))]
    assert airdata.rows("select * from things order by 1") == wanted
    restore_frames(airdata.home, [])
    assert airdata.rows("select * from things order by 1") == wanted


def test_times_become_utc_and_categories_text(airdata):
    store(airdata, None, at_utc=pd.to_datetime(["2024-06-01 12:00+02:00"]), kind=pd.Categorical(["a"]))
    assert airdata.rows("select * from things") == [(datetime(2024, 6, 1, 10), "a")]


def test_an_asset_that_gains_or_loses_its_partitions_starts_again(airdata):
    store(airdata, None, n=["all"])
    store(airdata, "a", n=[1])
    assert airdata.rows("select * from things") == [(1, "a")]
    store(airdata, None, n=["all"])
    restore_frames(airdata.home, [])
    assert airdata.rows("select * from things") == [("all",)]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"n": ["text"]}, "integer in one partition and text in another"),
        ({"n); drop table x; --": [1]}, "Rename the column"),
        ({"order": [1]}, "word of SQL"),
        ({"n": [[1, 2]]}, "holds list"),
        ({"n": [1, "x"]}, "cannot be stored"),
        ({"n": [0.5]}, "losing digits"),
    ],
)
def test_a_frame_that_cannot_be_stored_changes_nothing(airdata, columns, cause):
    store(airdata, "a", n=[2**53 + 1])
    with pytest.raises(AirdataError, match=cause):
        store(airdata, "b", **columns)
    assert airdata.rows("select * from things") == [(2**53 + 1, "a")]
    restore_frames(airdata.home, [])
    assert airdata.rows("select * from things") == [(2**53 + 1, "a")]
