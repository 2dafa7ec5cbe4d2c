{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_cities'},
) }}

{% set tracked = ['host_id', 'neighbourhood', 'room_type', 'price', 'currency', 'minimum_nights', 'license'] %}
{% set in_order = 'over (partition by city, listing_id order by snapshot_date)' %}

-- Absence from a snapshot that looks partial proves nothing, so only complete ones are counted.
with snapshots as (
    select
        city,
        snapshot_date,
        currency,
        case when looks_partial then 0 else 1 end as complete,
        sum(case when looks_partial then 0 else 1 end) over (
            partition by city order by snapshot_date rows between unbounded preceding and current row
        ) as complete_so_far,
        min(case when not looks_partial then snapshot_date end) over (
            partition by city order by snapshot_date rows between 1 following and unbounded following
        ) as next_complete
    from {{ ref('dim_snapshot') }}
    where {{ in_scope('changed_cities') }}
),

sightings as (
    select
        listings.city,
        listings.listing_id,
        listings.snapshot_date,
        listings.name,
        {{ tracked | join(', ') }},
        snapshots.complete,
        snapshots.complete_so_far,
        snapshots.next_complete
    from {{ source('airbnb', 'listings') }} as listings
    inner join snapshots on listings.city = snapshots.city and listings.snapshot_date = snapshots.snapshot_date
),

compared as (
    select
        *,
        case
            when
                lag(complete_so_far) {{ in_order }} = complete_so_far - complete
                {% for column in tracked %}
                    and {{ same(column, 'lag(' ~ column ~ ') ' ~ in_order) }}
                {% endfor %}
                then 0
            else 1
        end as opens,
        lead(snapshot_date) {{ in_order }} as next_seen
    from sightings
),

versions as (
    select
        *,
        max(case when opens = 1 then snapshot_date end) over (
            partition by city, listing_id order by snapshot_date rows between unbounded preceding and current row
        ) as valid_from,
        coalesce(lead(opens) {{ in_order }}, 1) as closes
    from compared
)

select
    city,
    listing_id,
    valid_from,
    least(coalesce(next_seen, {{ far_future() }}), coalesce(next_complete, {{ far_future() }})) as valid_to,
    next_seen is null and next_complete is null as is_current,
    name,
    {{ tracked | join(', ') }}
from versions
where closes = 1
