"""Tiny generated deliveries."""

from airdata_platform.lake.raw import RawPartition
from airdata_platform.sources.bookings.fetch import deliver, next_partition
from airdata_platform.sources.bookings.loader import LOADER
from airdata_platform_tests.airbnb.files import as_csv


def booking(id, listing_id=1, date="2025-03-01", at="2025-03-01", **changes):
    row = {"booking_id": id, "listing_id": listing_id, "booking_date": date, "nights_booked": 2, "booking_amount": 100}
    return row | {"cleaning_fee": 10, "service_fee": 5, "booking_status": "confirmed", "created_at": at} | changes


def host(id, at="2025-01-01", **changes):
    row = {"host_id": id, "host_name": f"Generated host {id}", "host_since": "2020-01-01", "is_superhost": False}
    return row | {"response_rate": 90, "created_at": at} | changes


def listing(id, price=100, at="2025-01-01", **changes):
    row = {"listing_id": id, "host_id": 1, "property_type": "House", "room_type": "Entire home", "city": "Sample"}
    row |= {"country": "Malta", "accommodates": 2, "bedrooms": 1, "bathrooms": 1}
    return row | {"price_per_night": price, "created_at": at} | changes


def delivery(folder, **tables):
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        if rows:
            (folder / f"{name}.csv").write_bytes(rows if isinstance(rows, bytes) else as_csv(rows))
    return folder


def stage(airdata, origin):
    home = airdata.home
    partition = next_partition(home)
    deliver(home, RawPartition(home.lake, "bookings", partition), str(origin))
    return {name.removeprefix("bookings_"): rows for name, rows in airdata.staged(LOADER, partition).items()}
