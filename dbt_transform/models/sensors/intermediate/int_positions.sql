-- Staging keys each distinct (location id, latitude, longitude). Here that is a position, and positions join locations.
with positions as (
    select
        location_key as position_key,
        location_id,
        latitude,
        longitude,
        min(day) as first_day,
        max(day) as last_day,
        max(case when geocoded_by = 'nominatim' then day end) as last_nominatim_day,
        row_number() over (order by min(day), location_key) as arrival
    from {{ source('sensors', 'locations') }}
    group by location_key, location_id, latitude, longitude
),

-- Each known position, paired with itself and with the earlier ones of its id within 200 m.
pairs_1 as (
    select
        later.arrival,
        earlier.arrival as earlier_arrival
    from positions as later
    inner join positions as earlier on later.location_id = earlier.location_id and later.arrival >= earlier.arrival
    where later.latitude is not null and earlier.latitude is not null and {{ km_between('later', 'earlier') }} <= 0.2
),

-- A position with no earlier one near founds a location, and those near a founder join it. One that is near a member
-- but not near its founder waits for the next round, so that small steps never add up to one location.
{% for round in [1, 2, 3] %}
    founders_{{ round }} as (
        select arrival from pairs_{{ round }}
        group by arrival
        having count(*) = 1
    ),

    members_{{ round }} as (
        select
            pairs.arrival,
            min(founders.arrival) as founder_arrival
        from pairs_{{ round }} as pairs
        inner join founders_{{ round }} as founders on pairs.earlier_arrival = founders.arrival
        group by pairs.arrival
    ),

    {% if not loop.last %}
        pairs_{{ round + 1 }} as (
            select * from pairs_{{ round }}
            where
                arrival not in (select members.arrival from members_{{ round }} as members)
                and earlier_arrival not in (select members.arrival from members_{{ round }} as members)
        ),
    {% endif %}
{% endfor %}

members as (
    select * from members_1
    union all
    select * from members_2
    union all
    select * from members_3
)

select
    positions.position_key,
    coalesce(founders.position_key, positions.position_key) as location_key,
    positions.location_id,
    positions.latitude,
    positions.longitude,
    positions.first_day,
    positions.last_day,
    positions.last_nominatim_day
from positions
left join members on positions.arrival = members.arrival
left join positions as founders on members.founder_arrival = founders.arrival
