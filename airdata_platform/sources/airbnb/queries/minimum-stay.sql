-- The average minimum stay, in nights.
select
    cast(:city as varchar) as city,
    cast(:snapshot as date) as snapshot_date,
    cast(:neighbourhood as varchar) as neighbourhood,
    count(*) as listings,
    cast(avg(cast(minimum_nights as double precision)) as decimal(18, 2)) as mean_minimum_nights
from fact_listing_snapshot
where city = :city and snapshot_date = :snapshot
    and (cast(:neighbourhood as varchar) is null or neighbourhood = :neighbourhood)
