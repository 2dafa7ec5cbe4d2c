"""What comparing the monitors with one another and with the sensors has shown, as lines for the terminal."""

from collections.abc import Iterator

from airdata_platform.warehouse.base import Session

_FAULTS_SHOWN = 4
_FAULTS = """
    select monitor_id, hours_late, min(year), max(year), max(pollutant)
    from monitor_check
    where not is_trusted
    group by monitor_id, hours_late
    order by monitor_id, min(year), coalesce(hours_late, 0)
"""
_CALIBRATED = """
    select count(distinct case when is_used then sensor_id end), count(distinct sensor_id)
    from calibration
    where pollutant = 'pm2_5' and coalesce(reason, '') not in ('indoors', 'measures other sizes')
"""


def findings(session: Session) -> Iterator[str]:
    """The monitors that are not trusted, and how many sensors are calibrated. Nothing until both sources are built."""
    if not {("air", "monitor_check"), ("air", "calibration")} <= session.columns().keys():
        return
    if not session.rows("select 1 from monitor_check limit 1"):
        return
    faults = session.rows(_FAULTS)
    for fault in faults[:_FAULTS_SHOWN]:
        yield _describe_fault(*fault)
    if len(faults) > _FAULTS_SHOWN:
        yield f"{len(faults) - _FAULTS_SHOWN:,} more such faults: see `airdata query monitor-check`."
    [(calibrated, outdoors)] = session.rows(_CALIBRATED)
    if outdoors:
        yield f"Outdoor sensors with calibrated PM2.5: {calibrated:,} of {outdoors:,}. See `airdata query calibration`."


def _describe_fault(monitor: str, hours_late: int | None, first: int, last: int, pollutant: str) -> str:
    """One line on a monitor that is not trusted. `pollutant` is `pm10` only if its PM2.5 is sound."""
    years = f"in {first}" if first == last else f"between {first} and {last}"
    subject = monitor if pollutant == "pm2_5" else f"The PM10 of {monitor}"
    if hours_late is None:
        return (
            f"{subject} disagrees with the other monitors {years}, so it calibrates nothing then, and gives no "
            "official value: see `airdata query monitor-check`."
        )
    hours = "1 hour" if abs(hours_late) == 1 else f"{abs(hours_late)} hours"
    return (
        f"{subject} seems {hours} {'late' if hours_late > 0 else 'early'} {years}: the sensors near it fit clearly "
        "better at that lag. It calibrates nothing until it is loaded again with the right --timezone and --hours."
    )
