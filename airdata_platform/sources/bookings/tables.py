"""The operator's three tables, as delivered. A partition is one numbered delivery."""

from airdata_platform.tables.declaration import Column, Table, Type

_CREATED_AT = Column("created_at", Type.TIMESTAMP, "When this version of the row was made, in UTC.", required=True)
_ARRIVAL = (
    Column("delivery", Type.INTEGER, "The delivery's number.", required=True),
    Column("row_in_delivery", Type.INTEGER, "The row's place in it.", required=True),
)


def _money(name: str, description: str, minimum: int | None = None) -> Column:
    return Column(name, Type.MONEY, description, "the operator's currency", minimum=minimum)


BOOKINGS = Table(
    "landing",
    "bookings_bookings",
    "Every delivered row of bookings.",
    (
        Column("booking_id", Type.TEXT, "The operator's id of the booking.", required=True),
        Column("listing_id", Type.ID, "The listing that was booked."),
        Column("booking_date", Type.DATE, "The day of the booking.", required=True),
        Column("nights_booked", Type.INTEGER, "The length of the stay.", "nights", minimum=0, maximum=36_500),
        _money("booking_amount", "Per night, or for the stay after `--amount-is total`."),
        _money("cleaning_fee", "The cleaning fee."),
        _money("service_fee", "The service fee."),
        Column("booking_status", Type.TEXT, "Such as `confirmed` or `cancelled`."),
        _CREATED_AT,
        *_ARRIVAL,
    ),
)
HOSTS = Table(
    "landing",
    "bookings_hosts",
    "Every delivered row of hosts.",
    (
        Column("host_id", Type.ID, "The operator's id of the host.", required=True),
        Column("host_name", Type.TEXT, "The host's name."),
        Column("host_since", Type.DATE, "When the host joined."),
        Column("is_superhost", Type.BOOLEAN, "Whether the host is a superhost."),
        Column("response_rate", Type.FLOAT, "Enquiries answered.", "%", minimum=0, maximum=100),
        _CREATED_AT,
        *_ARRIVAL,
    ),
)
LISTINGS = Table(
    "landing",
    "bookings_listings",
    "Every delivered row of listings.",
    (
        Column("listing_id", Type.ID, "The operator's id of the listing.", required=True),
        Column("host_id", Type.ID, "Its host."),
        Column("property_type", Type.TEXT, "The kind of property."),
        Column("room_type", Type.TEXT, "What of it is let."),
        Column("city", Type.TEXT, "Its city."),
        Column("country", Type.TEXT, "Its country."),
        Column("accommodates", Type.INTEGER, "Guests.", minimum=0),
        Column("bedrooms", Type.INTEGER, "Bedrooms.", minimum=0),
        Column("bathrooms", Type.FLOAT, "Bathrooms; a half counts as 0.5.", minimum=0),
        _money("price_per_night", "The listing's nightly price.", minimum=0),
        _CREATED_AT,
        *_ARRIVAL,
    ),
)
BY_NAME = {"bookings": BOOKINGS, "hosts": HOSTS, "listings": LISTINGS}


def sent_columns(table: Table) -> dict[str, Column]:
    """Key first."""
    return {column.name: column for column in table.columns if column not in _ARRIVAL}
