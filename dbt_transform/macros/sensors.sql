{# The mean, to four places. The last digits of a sum of floats depend on the order in which a warehouse adds them. #}
{% macro mean_of(expression) -%}
    cast({{ rounded('avg(' ~ expression ~ ')', 4) }} as double precision)
{%- endmacro %}

{# A query for the outdoor hours that a daily model must redo. A mean that is incomplete or stuck is null. #}
{% macro outdoor_hours(also=[]) -%}
    select
        {% for column in also %}{{ column }}, {% endfor %}
        sensor_id,
        location_key,
        local_date,
        hour_utc,
        case when is_complete and not pm2_5_stuck then pm2_5 end as pm2_5,
        case when is_complete and not pm10_stuck then pm10 end as pm10,
        pm2_5_stuck,
        pm10_stuck,
        is_lower_bound
    from {{ ref('fact_concentration') }}
    where not coalesce(is_indoor, false) and local_date is not null and {{ in_scope('changed_location_days') }}
{%- endmacro %}

{#
    The scope `changed_city_days`, which needs the column `local_date`: the changed local days. If a position has
    changed its location or its city, it is every day.
#}
{% macro scope_changed_city_days() -%}
    local_date in ({{ changed_local_dates() }}){{ ' or 1 = 1' if or_regrouped() | trim }}
{%- endmacro %}

{# Columns that say whether two daily means exceed the limits of WHO 2021 and the EU, in µg/m³. #}
{% macro over_daily_limits(pm2_5='pm2_5', pm10='pm10') -%}
    {{ pm2_5 }} > 15 as pm2_5_over_who,
    {{ pm2_5 }} > 25 as pm2_5_over_eu_2030,
    {{ pm10 }} > 45 as pm10_over_who,
    {{ pm10 }} > 50 as pm10_over_eu,
    {{ pm10 }} > 45 as pm10_over_eu_2030
{%- endmacro %}

{# The same for two annual means: the limits of WHO 2021, the EU today and the EU from 2030. #}
{% macro over_annual_limits(pm2_5='pm2_5', pm10='pm10') -%}
    {{ pm2_5 }} > 5 as pm2_5_over_who,
    {{ pm2_5 }} > 25 as pm2_5_over_eu,
    {{ pm2_5 }} > 10 as pm2_5_over_eu_2030,
    {{ pm10 }} > 15 as pm10_over_who,
    {{ pm10 }} > 40 as pm10_over_eu,
    {{ pm10 }} > 20 as pm10_over_eu_2030
{%- endmacro %}

{# The great-circle distance between the rows of two relations that have `latitude` and `longitude`. #}
{% macro km_between(one, other) -%}
    12742 * asin(sqrt(least(
        1,
        power(sin(radians({{ one }}.latitude - {{ other }}.latitude) / 2), 2)
        + cos(radians({{ one }}.latitude)) * cos(radians({{ other }}.latitude))
        * power(sin(radians({{ one }}.longitude - {{ other }}.longitude) / 2), 2)
    )))
{%- endmacro %}

{# Join condition: a row of int_location_bands is within 2 km of a point. The first two parts only narrow the search. #}
{% macro within_2_km(point, bands) -%}
    {{ latitude_band(point) }} = {{ bands }}.band
    and abs({{ point }}.longitude - {{ bands }}.longitude) < 0.1
    and {{ km_between(point, bands) }} <= 2
{%- endmacro %}

{# The number of the band of latitude, 2.2 km high, in which a relation's row lies. #}
{% macro latitude_band(point) -%}
    floor({{ point }}.latitude * 50)
{%- endmacro %}

{# A query with the column n: -1, 0 and 1. #}
{% macro either_side() -%}
    select -1 as n union all select 0 as n union all select 1 as n
{%- endmacro %}
