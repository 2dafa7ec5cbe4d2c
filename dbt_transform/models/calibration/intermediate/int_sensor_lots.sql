{{ config(materialized='incremental', incremental_strategy='replace_changed', meta={'scope': 'changed_lots'}) }}

with changed_hours as (
    select * from {{ ref('int_sensor_hours') }}
    where local_date is not null and {{ in_scope('changed_lots') }}
),

sizes as (
    {{ hours_by_size('changed_hours') }}
),

terms as (
    select
        {% for name, exponent in exponents().items() %}
            power(measured, {{ exponent }}) as {{ name }}_x,
        {% endfor %}
        sizes.*
    from sizes
)

select
    sensor_id,
    location_key,
    local_date,
    pollutant,
    cast(fault as varchar(40)) as fault,
    count(*) as hours,
    {% for name in exponents() %}
        avg(terms.{{ name }}_x) as {{ name }}_x,
        coalesce(sum(terms.{{ name }}_x * humidity_pct) / nullif(sum(terms.{{ name }}_x), 0), 0)
            as {{ name }}_humidity_pct,
    {% endfor %}
    min(measured) as lowest_raw,
    max(measured) as highest_raw,
    min(humidity_pct) as lowest_humidity_pct,
    max(humidity_pct) as highest_humidity_pct
from terms
group by sensor_id, location_key, local_date, pollutant, fault, humidity_pct is null
