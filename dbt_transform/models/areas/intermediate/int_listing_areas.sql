{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'replaced_layers_and_snapshots'},
    tags=['airbnb'],
) }}

with partitions as (
    select * from {{ source('bookkeeping', 'partitions') }}
),

all_pairs as (
    select
        layers.*,
        snapshots.city,
        snapshots.snapshot_date,
        snapshots.partition_id as snapshot_partition_id,
        {{ partition_version('of_layer') }} as layer_version,
        {{ partition_version('of_snapshot') }} as snapshot_version
    from {{ source('areas', 'layers') }} as layers
    inner join partitions as of_layer on layers.partition_id = of_layer.partition_id
    cross join {{ source('airbnb', 'snapshots') }} as snapshots
    inner join partitions as of_snapshot on snapshots.partition_id = of_snapshot.partition_id
),

-- Each layer with each snapshot whose listings have yet to be placed in it.
pairs as (
    select * from all_pairs
    {% if is_incremental() and var('only_changes', false) %}
        where not exists (
            select 1 from {{ this }} as placed
            where
                placed.listing_id is null
                and placed.layer_version = all_pairs.layer_version
                and placed.snapshot_version = all_pairs.snapshot_version
        )
    {% endif %}
),

listings as (
    select
        pairs.layer,
        pairs.partition_id,
        pairs.cell_degrees,
        pairs.city,
        pairs.snapshot_date,
        published.listing_id,
        published.latitude,
        published.longitude
    from pairs
    inner join {{ source('airbnb', 'listings') }} as published
        on pairs.snapshot_partition_id = published.partition_id and pairs.snapshot_date = published.snapshot_date
    where
        published.latitude between pairs.south and pairs.north and published.longitude between pairs.west and pairs.east
),

{{ zones_around('listings', ['layer', 'city', 'snapshot_date', 'listing_id']) }},

-- A listing in a sliver that two areas share counts in the one whose zone comes first.
reached as (
    select
        layer,
        city,
        snapshot_date,
        listing_id,
        area_id,
        min(case when zone_kind = 'area' then zone_number end) as own_zone,
        min(min(case when zone_kind = 'area' then zone_number end))
            over (partition by layer, city, snapshot_date, listing_id) as first_zone,
        max(case when zone_kind = 'core' then 1 else 0 end) = 1 as is_in_core
    from in_zones
    group by layer, city, snapshot_date, listing_id, area_id
)

select
    reached.layer,
    reached.city,
    reached.snapshot_date,
    reached.listing_id,
    reached.area_id,
    coalesce(reached.own_zone = reached.first_zone, false) as is_inside,
    coalesce(reached.own_zone = reached.first_zone, false) and reached.is_in_core as is_certain,
    pairs.layer_version,
    pairs.snapshot_version
from reached
inner join pairs
    on reached.layer = pairs.layer and reached.city = pairs.city and reached.snapshot_date = pairs.snapshot_date

union all

-- One more row records that the pair is done, even if the layer holds none of its listings.
select
    layer,
    city,
    snapshot_date,
    null as listing_id,
    null as area_id,
    false as is_inside,
    false as is_certain,
    layer_version,
    snapshot_version
from pairs
