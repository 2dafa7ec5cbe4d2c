with numbers as (
    {{ numbers(5) }}
),

days as (
    select {{ add_days("cast('2008-01-01' as date)", 'n') }} as date_time
    from numbers
    where n <= {{ days_between("'2008-01-01'", "'2049-12-31'") }}
),

weekdays as (
    select
        date_time,
        {{ iso_weekday('date_time') }} as weekday_number
    from days
)

select
    date_time,
    {{ part_of('year', 'date_time') }} as year,
    {{ part_of('month', 'date_time') }} as month,
    -- An ISO week is numbered by its Thursday.
    cast(floor(({{ part_of('doy', add_days('date_time', '4 - weekday_number')) }} + 6) / 7.0) as integer) as week,
    {{ part_of('day', 'date_time') }} as day,
    weekday_number as dayofweek,
    case weekday_number
        {% for name in ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'] %}
            when {{ loop.index }} then '{{ name }}'
        {% endfor %}
    end as day_name
from weekdays
