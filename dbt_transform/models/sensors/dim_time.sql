with days as (
    select distinct day from {{ source('sensors', 'sightings') }}
),

hours as (
    {{ numbers(2) }}
),

parts as (
    select
        days.day,
        hours.n,
        {{ part_of('year', 'days.day') }} as year,
        {{ part_of('month', 'days.day') }} as month,
        {{ iso_weekday('days.day') }} as day_of_week
    from days
    cross join hours
    where hours.n < 24
)

select
    cast(year as bigint) * 1000000 + month * 10000 + {{ part_of('day', 'day') }} * 100 + n as time_id,
    cast({{ dbt.dateadd('hour', 'n', 'cast(day as timestamp)') }} as timestamp) as hour_utc,
    day as date_utc,
    year,
    month,
    cast(n as integer) as hour,
    day_of_week,
    day_of_week >= 6 as is_weekend
from parts
