{{ config(materialized='incremental', incremental_strategy='replace_changed', meta={'scope': none}) }}

{% set changes = source('bookkeeping', 'changes') %}

-- A sensor's peers are those of its city or, outside any city, those of its location.
with latest as (
    select
        positions.position_key,
        positions.location_key,
        coalesce(
            locations.city || '|' || coalesce(locations.state, '') || '|' || coalesce(locations.country_code, ''),
            cast(locations.location_key as varchar)
        ) as peer_group
    from {{ ref('int_positions') }} as positions
    inner join {{ ref('dim_location') }} as locations on positions.location_key = locations.location_key
)

{% if is_incremental() and var('only_changes', false) %}
    ,
    -- A position whose location or city differs from the last build's. So does one that was marked by a build that
    -- then failed, which shows in its partition still being among the changes.
    regrouped as (
        select
            previous.peer_group as old_group,
            latest.peer_group as new_group
        from {{ this }} as previous
        inner join latest on previous.position_key = latest.position_key
        where
            previous.location_key != latest.location_key
            or previous.peer_group != latest.peer_group
            or previous.regrouped_by in (select changes.partition_id from {{ changes }} as changes)
    )

    select
        latest.*,
        case
            when
                latest.peer_group in (select regrouped.old_group from regrouped)
                or latest.peer_group in (select regrouped.new_group from regrouped)
                then this_build.partition_id
        end as regrouped_by
    from latest
    cross join (select coalesce(min(partition_id), 0) as partition_id from {{ changes }}) as this_build
{% else %}
    select
        *,
        cast(null as bigint) as regrouped_by
    from latest
{% endif %}
