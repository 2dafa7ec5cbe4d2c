"""Frames, comments and `connect()` on each server."""

from airdata_platform.warehouse.frames import to_frame
from airdata_platform_tests.frames import check_frames
from airdata_platform_tests.warehouses.targets import SERVERS, on
from airdata_platform_tests.warehouses.widgets import AWKWARD, load

pytestmark = on(*SERVERS)


def test_frames_are_the_same_as_on_duckdb(target):
    assert not load(target, "one", AWKWARD)
    with target.home.warehouse.reader() as session:
        check_frames(session)
        widgets = to_frame(session.arrow(f"select * from {target.prefix}landing.widgets"))
    labels = {row["widget_id"]: row["label"] for row in AWKWARD if row.get("label") is not None}
    assert widgets.set_index("widget_id")["label"].dropna().to_dict() == labels
