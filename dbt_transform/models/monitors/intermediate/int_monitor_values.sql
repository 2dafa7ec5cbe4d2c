{{ config(materialized='view') }}

{% for size in ['pm2_5', 'pm10'] %}
    select
        monitor_id,
        cast('{{ size }}' as varchar(5)) as pollutant,
        hour_utc,
        local_date,
        {{ part_of('year', 'hour_utc') }} as year,
        {{ size }} as official
    from {{ ref('fact_monitor_hour') }}
    where {{ size }} is not null
    {{ 'union all' if not loop.last }}
{% endfor %}
