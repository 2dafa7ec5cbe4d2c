-- The absurd prices that the market figures leave out, per snapshot.
select
    snapshot_date, listing_id, neighbourhood, room_type, price, currency, estimated_nights, estimated_revenue,
    looks_partial
from fact_listing_snapshot
where city = :city and price_is_outlier
    and (cast(:neighbourhood as varchar) is null or neighbourhood = :neighbourhood)
order by snapshot_date, price desc, listing_id
