-- Short lets whose number is not in the city's register, or that give none. With status, all short lets of that status.
select
    checked.listing_id,
    known.name,
    known.host_id,
    hosts.host_name,
    known.neighbourhood,
    known.room_type,
    checked.minimum_nights,
    checked.license,
    checked.register_status,
    checked.reason,
    checked.snapshot_date,
    checked.register_date,
    known.listing_url
from listing_register as checked
inner join dim_listing_ever as known on checked.city = known.city and checked.listing_id = known.listing_id
left join dim_host as hosts on known.host_id = hosts.host_id
where checked.city = :city and checked.is_short_let
    and (checked.register_status = :status or (cast(:status as varchar) is null and checked.is_unregistered))
    and (cast(:neighbourhood as varchar) is null or known.neighbourhood = :neighbourhood)
order by checked.register_status desc, checked.reason, known.host_id, checked.listing_id
