{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_place_days', 'any_source': ['sensors', 'monitors']},
) }}

{% set daily_limits = air_limits() | selectattr('of', 'in', daily_statistics()) | list %}

with wrong as (
    {{ wrong_months() }}
),

all_station_days as (
    select
        {{ place_columns('places') }},
        days.pollutant,
        days.basis,
        days.local_date,
        days.mean,
        days.hours,
        cast(1 as bigint) as stations,
        days.highest_hour,
        days.highest_8_hours,
        not days.is_local_peak as counts_for_city,
        days.is_lower_bound,
        days.basis = 'raw' and wrong.location_key is not null as is_doubtful
    from {{ ref('int_station_days') }} as days
    inner join {{ ref('dim_place') }} as places on {{ same_place('days', 'places') }}
    left join wrong on {{ in_wrong_month('days') }}
    where days.mean is not null
),

station_days as (
    select * from all_station_days
    where {{ in_scope('changed_place_days') }}
),

city_days as (
    select
        {{ city_id('station_days') }} as place_id,
        pollutant,
        basis,
        local_date,
        {{ mean_of('mean') }} as mean,
        {{ mean_of('case when not is_doubtful then mean end') }} as mean_of_sound,
        max(hours) as hours,
        count(*) as stations,
        {{ mean_of('highest_hour') }} as highest_hour,
        {{ mean_of('highest_8_hours') }} as highest_8_hours,
        {{ count_where('is_lower_bound') }} > 0 as is_lower_bound
    from station_days
    where counts_for_city and city is not null
    group by city, state, country_code, pollutant, basis, local_date
),

days as {{ not_materialized() }} (
    select * from station_days
    union all
    select
        {{ place_columns('places') }},
        city_days.pollutant,
        city_days.basis,
        city_days.local_date,
        city_days.mean,
        city_days.hours,
        city_days.stations,
        city_days.highest_hour,
        city_days.highest_8_hours,
        true as counts_for_city,
        city_days.is_lower_bound,
        -- Its verdicts stand only if they would be the same without the sensors that are known to be wrong.
        case
            {% for row in daily_limits if row.of == 'day' %}
                when
                    city_days.pollutant = '{{ row.pollutant }}'
                    and (city_days.mean > {{ row.threshold }}) != (city_days.mean_of_sound > {{ row.threshold }})
                    then true
            {% endfor %}
            else city_days.mean_of_sound is null
        end as is_doubtful
    from city_days
    inner join {{ ref('dim_place') }} as places on city_days.place_id = places.place_id and places.place_kind = 'city'
),

-- The days that have a better basis than raw. A monitor has only one.
better as (
    select
        place_kind,
        place_id,
        pollutant,
        local_date,
        min({{ basis_rank('basis') }}) as best_rank
    from days
    where basis != 'raw' and place_kind != 'monitor'
    group by place_kind, place_id, pollutant, local_date
)

select
    {{ place_columns('days') }},
    days.pollutant,
    days.basis,
    days.local_date,
    coalesce({{ basis_rank('days.basis') }} = better.best_rank, true) as is_best,
    days.mean,
    case
        when days.is_doubtful then null
        {% for row in daily_limits if row.standard == 'WHO 2021' %}
            when days.pollutant = '{{ row.pollutant }}' then days.{{ daily_statistics()[row.of] }} > {{ row.threshold }}
        {% endfor %}
    end as is_over_who,
    days.hours,
    days.stations,
    days.highest_hour,
    days.highest_8_hours,
    days.counts_for_city,
    days.is_lower_bound,
    days.is_doubtful
from days
left join better on {{ same_place('days', 'better', ['pollutant', 'local_date']) }}
