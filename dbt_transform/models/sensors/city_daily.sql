with days as (
    select
        places.city,
        places.state,
        places.country_code,
        daily.local_date,
        {% for size in ['pm2_5', 'pm10'] %}
            {{ mean_of('daily.' ~ size) }} as {{ size }},
            {{ mean_of('daily.' ~ size ~ '_corrected') }} as {{ size }}_corrected,
            count(daily.{{ size }}) as {{ size }}_locations,
        {% endfor %}
        count(*) as locations_reporting
    from {{ ref('location_daily') }} as daily
    inner join {{ ref('dim_location') }} as places on daily.location_key = places.location_key
    where places.city is not null
    group by places.city, places.state, places.country_code, daily.local_date
)

select
    *,
    {{ over_limits('day') }}
from days
