-- Entire homes estimated to be let for more than a number of nights a year (by default 90), per snapshot.
select
    snapshot_date,
    count(*) as entire_homes,
    case when count(estimated_nights) > 0 then sum(case when estimated_nights > :nights then 1 else 0 end) end as let_longer
from fact_listing_snapshot
where city = :city and room_type = 'Entire home/apt'
    and (cast(:neighbourhood as varchar) is null or neighbourhood = :neighbourhood)
group by snapshot_date
order by snapshot_date
