{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_cities'},
) }}

{% set is_built_on = has_only_additions() %}
{% set kept_apart = 'listing_id, host_id, neighbourhood, neighbourhood_group' %}

-- Snapshots that send the same columns are of one era, and only a last sighting in each era can give a value.
with eras as (
    select
        city,
        snapshot_date,
        dense_rank() over (order by listing_columns) as era
    from {{ source('airbnb', 'snapshots') }}
),

sightings as (
    select
        city,
        {{ kept_apart }},
        snapshot_date as first_seen,
        snapshot_date as last_seen,
        coalesce(first_review, last_review) as reviewed_by
    from {{ source('airbnb', 'listings') }}
    where {{ scope_changed_snapshots() if is_built_on else in_scope('changed_cities') }}
    {% if is_built_on %}
        union all
        select
            city,
            {{ kept_apart }},
            first_seen,
            last_seen,
            reviewed_by
        from {{ this }}
        where {{ in_scope('changed_cities') }}
    {% endif %}
)

select
    sightings.city,
    {{ kept_apart }},
    min(sightings.first_seen) as first_seen,
    max(sightings.last_seen) as last_seen,
    min(sightings.reviewed_by) as reviewed_by
from sightings
inner join eras on sightings.city = eras.city and sightings.last_seen = eras.snapshot_date
group by sightings.city, {{ kept_apart }}, eras.era
