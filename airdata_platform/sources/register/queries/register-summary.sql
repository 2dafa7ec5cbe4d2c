-- How a city's listings compare with its register: the short lets and the others, by status and reason.
select
    city,
    snapshot_date,
    register_date,
    register_status,
    reason,
    cast(sum(case when is_short_let then 1 else 0 end) as bigint) as short_lets,
    cast(sum(case when is_unregistered then 1 else 0 end) as bigint) as unregistered,
    cast(sum(case when is_short_let then 0 else 1 end) as bigint) as other_listings
from listing_register
where city = :city
group by city, snapshot_date, register_date, register_status, reason
order by snapshot_date desc, short_lets desc, register_status, reason
