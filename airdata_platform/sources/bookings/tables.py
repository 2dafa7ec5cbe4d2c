"""The operator's three tables, as delivered. A partition is one numbered delivery."""

from airdata_platform.sources.bookings.statuses import CANCELLED, NOT_BOOKED, STAY
from airdata_platform.tables.declaration import Column, Table, Type

MAX_AMOUNT = 100_000_000_000
"""About 4 million US dollars in Vietnamese dong. Times `MAX_NIGHTS`, it still fits a column of money."""
MAX_NIGHTS = 36_500

_CREATED_AT = Column("created_at", Type.TIMESTAMP, "When this version of the row was made, in UTC.", required=True)
_ARRIVAL = (
    Column("delivery", Type.INTEGER, "The delivery's number.", required=True),
    Column("row_in_delivery", Type.INTEGER, "The row's place in the delivery.", required=True),
    Column(
        "precedence",
        Type.INTEGER,
        "Of two rows with the same key and `created_at`, the higher one counts. It grows with each delivery, but a "
        "row that a delivery only repeats keeps its earlier rank.",
        required=True,
    ),
)


def _money(name: str, description: str, minimum: int = -MAX_AMOUNT) -> Column:
    return Column(name, Type.MONEY, description, "the operator's currency", minimum=minimum, maximum=MAX_AMOUNT)


BOOKINGS = Table(
    "landing",
    "bookings_bookings",
    "Every delivered row of bookings.",
    (
        Column("booking_id", Type.TEXT, "The operator's id of the booking.", required=True),
        Column("listing_id", Type.ID, "The listing that was booked. For one named by text, a hash of the name."),
        Column("booking_date", Type.DATE, "The day on which the booking was made."),
        Column("nights_booked", Type.INTEGER, "The length of the stay.", "nights", minimum=0, maximum=MAX_NIGHTS),
        _money("booking_amount", "The price of one night or of the whole stay, as the operator has stated."),
        _money("cleaning_fee", "The cleaning fee."),
        _money("service_fee", "The service fee."),
        Column("booking_status", Type.TEXT, "The status as written, such as `confirmed` or `Canceled by guest`."),
        _CREATED_AT,
        Column("listing_name", Type.TEXT, "The listing's name, if the file gives one."),
        Column("check_in", Type.DATE, "The day of arrival."),
        Column("check_out", Type.DATE, "The day of departure."),
        Column("currency", Type.TEXT, "The currency's code or sign, if the file names one."),
        Column("amount_is", Type.TEXT, "`total` if the file's layout says what the amount is.", allowed=("total",)),
        Column("status_key", Type.TEXT, "The status in lower case and without punctuation."),
        Column(
            "status_kind",
            Type.TEXT,
            "What the status means, if it is one of the usual spellings.",
            allowed=(STAY, CANCELLED, NOT_BOOKED),
        ),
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
        Column("listing_id", Type.ID, "The operator's id of the listing, or a hash of its name.", required=True),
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


def key_of(table: Table) -> str:
    """The column that names a booking, a host or a listing. Each may have several versions."""
    return table.columns[0].name


def standard_columns(table: Table) -> list[str]:
    """The columns that a file in airdata's own layout must have: those from the key to `created_at`."""
    names = [column.name for column in table.columns]
    return names[: names.index(_CREATED_AT.name) + 1]


def optional_columns(table: Table) -> list[str]:
    """The columns that such a file may have besides."""
    return ["listing_name", "check_in", "check_out", "currency"] if table is BOOKINGS else []
