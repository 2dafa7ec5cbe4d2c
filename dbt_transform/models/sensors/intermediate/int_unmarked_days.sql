{{ config(materialized='incremental', incremental_strategy='replace_changed', meta={'scope': none}) }}

with sightings as (
    select * from {{ source('sensors', 'sightings') }}
),

-- 1 for indoors, 0 for outdoors, and null where the day's file does not say.
sensor_days as (
    select
        sensor_id,
        day,
        max(case when is_indoor then 1 when not is_indoor then 0 end) as indoor,
        max(case when network is not null then partition_id end) as own_partition_id
    from sightings
    where
        sensor_id in (
            select seen.sensor_id from sightings as seen
            group by seen.sensor_id
            having count(seen.is_indoor) between 1 and count(*) - 1 or count(seen.network) > 0
        )
    group by sensor_id, day
),

with_marked_days as (
    select
        sensor_id,
        day,
        indoor,
        own_partition_id,
        max(case when indoor is not null then day end) over (
            partition by sensor_id order by day rows between unbounded preceding and current row
        ) as last_marked_day,
        min(case when indoor is not null then day end) over (partition by sensor_id) as first_marked_day
    from sensor_days
),

inferred as (
    select
        unmarked.sensor_id,
        unmarked.day,
        unmarked.own_partition_id,
        marked.indoor = 1 as is_indoor
    from with_marked_days as unmarked
    left join sensor_days as marked
        on
            unmarked.sensor_id = marked.sensor_id
            and coalesce(unmarked.last_marked_day, unmarked.first_marked_day) = marked.day
    where unmarked.indoor is null or unmarked.own_partition_id is not null
),

-- Loading one day can move a sensor indoors on many others, whose daily means must then be redone. Such a row takes
-- the id of a changed partition, and so stays in the scope `changed_local_dates` until a build has succeeded.
-- Another network's sensor is one partition for all its days, so each of them takes that id.
changes as (
    select min(partition_id) as partition_id from {{ source('bookkeeping', 'changes') }}
    where source = 'sensors'
)

select
    inferred.sensor_id,
    inferred.day,
    inferred.is_indoor,
    {% if is_incremental() %}
        case
            when inferred.own_partition_id is not null then inferred.own_partition_id
            when coalesce(inferred.is_indoor, false) = coalesce(earlier.is_indoor, false) then earlier.changed_with
            else changes.partition_id
        end as changed_with
    {% else %}
        coalesce(inferred.own_partition_id, changes.partition_id) as changed_with
    {% endif %}
from inferred
cross join changes
{% if is_incremental() %}
    left join {{ this }} as earlier on inferred.sensor_id = earlier.sensor_id and inferred.day = earlier.day

    union all

    -- The days that a changed partition no longer has, and those that nothing shows to be indoors any more.
    select
        earlier.sensor_id,
        earlier.day,
        cast(null as boolean) as is_indoor,
        case when earlier.is_indoor then changes.partition_id else earlier.changed_with end as changed_with
    from {{ this }} as earlier
    cross join changes
    left join inferred on earlier.sensor_id = inferred.sensor_id and earlier.day = inferred.day
    where inferred.sensor_id is null and (earlier.is_indoor or earlier.changed_with in ({{ changed_partition_ids() }}))
{% endif %}
