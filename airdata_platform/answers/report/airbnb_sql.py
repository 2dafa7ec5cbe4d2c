"""The SQL behind the report's listings. It reads public tables only.

In its answers, `area` is empty for the whole city and for the listings that lie in no area.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple


class Division(NamedTuple):
    """One way to divide a city. Each part is SQL that gives rows with an `area`."""

    markets: str
    listings: str = ""
    areas: str = ""
    air: str = ""


CITY = Division(markets="select *, cast('' as varchar) as area from city_market where city = :city")
NEIGHBOURHOODS = Division(
    markets="select *, coalesce(neighbourhood, '') as area from neighbourhood_market where city = :city",
    listings="select *, coalesce(neighbourhood, '') as area from fact_listing_snapshot where city = :city",
    areas="""
        select neighbourhood as area, neighbourhood as name, boundary from dim_neighbourhood where city = :city
    """,
    air="select *, neighbourhood as area from neighbourhood_air where city = :city",
)
LAYER = Division(
    markets="select *, coalesce(area_id, '') as area from area_market where city = :city and layer = :layer",
    listings="""
        select listed.*, coalesce(placed.area_id, '') as area
        from fact_listing_snapshot as listed
        left join listing_area as placed
            on
                placed.layer = :layer and listed.city = placed.city
                and listed.snapshot_date = placed.snapshot_date and listed.listing_id = placed.listing_id
        where listed.city = :city
    """,
    areas="""
        select area_id as area, coalesce(name, area_id) as name, boundary from dim_area
        where layer = :layer and area_id in (select area_id from area_market where city = :city and layer = :layer)
    """,
    air="select *, area_id as area from area_air where city = :city and layer = :layer",
)

# The city's and its neighbourhoods' in one statement, since most of the work is the same for both.
SEGMENTS = """
    select *, case when place_kind = 'city' then '' else place end as area from segment_market
    where city = :city and not is_stored and place_kind != 'district'
"""
LAYER_SEGMENTS = """
    select *, coalesce(area_id, '') as area from area_segment_market where city = :city and layer = :layer
"""

SNAPSHOTS = """
    select
        snapshot_date, snapshots.looks_partial, snapshots.currency, snapshots.price_basis,
        snapshots.short_let_under_nights, snapshots.coverage_change, city_market.compared_with
    from dim_snapshot as snapshots
    inner join city_market using (city, snapshot_date)
    where city = :city
    order by snapshot_date
"""

REVIEWS = """
    select coalesce(neighbourhood, '') as area, month, reviews - found_by_a_wider_scrape as reviews, comparable_listings
    from review_activity
    where city = :city and is_complete
"""


def columns_of(rows: str, columns: Iterable[str]) -> str:
    return f"select {', '.join(columns)} from ({rows}) as chosen"


def listings(layers: Collection[str], columns: Iterable[str]) -> str:
    """The listings from `:first` to `:last`. `layers` are the parameters that name layers, and each gets a column."""
    in_snapshots = "city = :city and snapshot_date between :first and :last"
    areas = (
        f"""
        left join (
            select snapshot_date, listing_id, area_id as {layer} from listing_area
            where layer = :{layer} and {in_snapshots}
        ) as of_{layer} using (snapshot_date, listing_id)
        """
        for layer in layers
    )
    return f"""
        select
            {", ".join(("neighbourhood", *layers, *columns))}, snapshot_date, room_type, stay, host_id, host_name_then,
            price is not null as is_priced,
            minimum_nights < short_term_nights as is_short_term,
            price_basis = 'quote' and price is null and published_price > 0 and not price_is_outlier as is_long_quote
        from fact_listing_snapshot
        inner join (select snapshot_date, short_term_nights from dim_snapshot where {in_snapshots}) as snapshots
            using (snapshot_date)
        {"".join(areas)}
        where {in_snapshots}
    """


def dots(division: Division) -> str:
    return f"""
        select area, listing_id, room_type, stay, price, minimum_nights, latitude, longitude
        from ({division.listings}) as listings
        where snapshot_date = :snapshot_date and latitude is not null and longitude is not null
        order by area, listing_id
    """


def air(division: Division) -> str:
    columns = ("area", "month", "pm2_5", "pm2_5_basis", "sensors", "sensors_are_inside", "mean_km", "coverage")
    return f"{columns_of(division.air, columns)} where pm2_5 is not null order by area, month"
