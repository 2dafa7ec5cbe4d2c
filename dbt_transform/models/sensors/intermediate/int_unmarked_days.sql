{{ config(materialized='incremental', incremental_strategy='replace_changed', meta={'scope': none}) }}

with sightings as (
    select * from {{ source('sensors', 'sightings') }}
),

-- 1 for indoors, 0 for outdoors, and null where the day's file does not say.
sensor_days as (
    select
        sensor_id,
        day,
        max(case when is_indoor then 1 when not is_indoor then 0 end) as indoor
    from sightings
    where
        sensor_id in (
            select unmarked.sensor_id from sightings as unmarked
            where unmarked.is_indoor is null
        )
    group by sensor_id, day
),

with_marked_days as (
    select
        sensor_id,
        day,
        indoor,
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
        marked.indoor = 1 as is_indoor
    from with_marked_days as unmarked
    left join sensor_days as marked
        on
            unmarked.sensor_id = marked.sensor_id
            and coalesce(unmarked.last_marked_day, unmarked.first_marked_day) = marked.day
    where unmarked.indoor is null
),

-- Loading one day can move a sensor indoors on many others, whose daily means must then be redone. Such a row takes
-- the id of a changed partition, and so stays in the scope `changed_local_dates` until a build has succeeded.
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
            when coalesce(inferred.is_indoor, false) = coalesce(earlier.is_indoor, false) then earlier.changed_with
            else changes.partition_id
        end as changed_with
    {% else %}
        changes.partition_id as changed_with
    {% endif %}
from inferred
cross join changes
{% if is_incremental() %}
    left join {{ this }} as earlier on inferred.sensor_id = earlier.sensor_id and inferred.day = earlier.day
{% endif %}
