{# Limits in µg/m³ on the daily and the annual mean: WHO 2021, the EU today, and the EU from 2030. #}
{% macro pm_limits(period) %}
    {{ return({
        'day': {'pm2_5': {'who': 15, 'eu_2030': 25}, 'pm10': {'who': 45, 'eu': 50, 'eu_2030': 45}},
        'year': {'pm2_5': {'who': 5, 'eu': 25, 'eu_2030': 10}, 'pm10': {'who': 15, 'eu': 40, 'eu_2030': 20}},
    }[period]) }}
{% endmacro %}

{% macro over_limits(period) -%}
    {% for size, limits in pm_limits(period).items() %}
        {%- set last_size = loop.last %}
        {%- for name, limit in limits.items() %}
            {{ size }} > {{ limit }} as {{ size }}_over_{{ name }}{{ ',' if not (last_size and loop.last) }}
        {%- endfor %}
    {%- endfor %}
{%- endmacro %}

{# Rounded, because the last digits of a sum of floats depend on the order in which a warehouse adds them. #}
{% macro mean_of(expression) -%}
    {{ as_float(rounded('avg(' ~ expression ~ ')', 4)) }}
{%- endmacro %}

{# Years from a relation of local days. A year counts with 75% of its days. #}
{% macro annual_means(daily, keys) -%}
    with years as (
        select
            {{ keys | join(', ') }},
            {{ part_of('year', 'local_date') }} as year,
            {% for size, limits in pm_limits('day').items() %}
                {{ mean_of(size) }} as {{ size }}_of_days_held,
                count({{ size }}) as {{ size }}_days,
                {% for name in limits %}
                    {{ count_where(size ~ '_over_' ~ name) }} as {{ size }}_days_over_{{ name }},
                {% endfor %}
            {% endfor %}
            max(case when mod({{ part_of('year', 'local_date') }}, 4) = 0 then 366 else 365 end) as days_in_year
        from {{ daily }}
        group by {{ keys | join(', ') }}, {{ part_of('year', 'local_date') }}
    ),

    judged as (
        select
            *,
            {% for size in pm_limits('year') %}
                case when {{ size }}_days >= 0.75 * days_in_year then {{ size }}_of_days_held end as {{ size }}
                {{ ',' if not loop.last }}
            {% endfor %}
        from years
    )

    select *, {{ over_limits('year') }} from judged
{%- endmacro %}

{# κ-Köhler growth (Crilley 2018) with κ = 0.4, a density of 1.65 and humidity capped at 95%. #}
{% macro dry(pm, humidity) -%}
    case
        when {{ humidity }} > 95 then {{ pm }} / (1 + {{ as_float(0.4 / 1.65) }} * 19)
        else {{ pm }} / (1 + {{ as_float(0.4 / 1.65) }} * {{ humidity }} / (100 - {{ humidity }}))
    end
{%- endmacro %}

{# The European Air Quality Index of 2024: the worse of the two sizes decides. #}
{% macro aqi(names) -%}
    case
        when pm2_5 is null and pm10 is null then null
        {% for fine, coarse in [(5, 15), (15, 45), (50, 120), (90, 195), (140, 270)] %}
            when coalesce(pm2_5, 0) <= {{ fine }} and coalesce(pm10, 0) <= {{ coarse }} then {{ names[loop.index0] }}
        {% endfor %}
        else {{ names[-1] }}
    end
{%- endmacro %}

{% macro km_between(one, other) -%}
    12742 * asin(sqrt(least(
        1,
        power(sin(radians({{ one }}.latitude - {{ other }}.latitude) / 2), 2)
        + cos(radians({{ one }}.latitude)) * cos(radians({{ other }}.latitude))
        * power(sin(radians({{ one }}.longitude - {{ other }}.longitude) / 2), 2)
    )))
{%- endmacro %}

{#
    Each row of `points` with the locations within 2 km that have an outdoor daily mean. Locations are filed under
    their own band of latitude and both neighbours, which makes the search an equi-join.
#}
{% macro sensors_near(points, keys) -%}
    select
        {% for key in keys %}points.{{ key }}, {% endfor %}
        banded.location_key,
        {{ km_between('points', 'banded') }} as km
    from {{ points }} as points
    inner join (
        select places.location_key, places.latitude, places.longitude, floor(places.latitude * 50) + shifts.n as band
        from {{ ref('dim_location') }} as places
        cross join ({{ either_side() }}) as shifts
        where places.location_key in (
            select daily.location_key from {{ ref('location_daily') }} as daily
            where daily.pm2_5 is not null or daily.pm10 is not null
        )
    ) as banded on floor(points.latitude * 50) = banded.band and abs(points.longitude - banded.longitude) < 0.1
    where {{ km_between('points', 'banded') }} <= 2
{%- endmacro %}

{% macro either_side() -%}
    select -1 as n union all select 0 as n union all select 1 as n
{%- endmacro %}
