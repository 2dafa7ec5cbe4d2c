{# The columns of each of the operator's tables, key first. #}
{% macro sent_columns(entity) %}
    {{ return({
        'bookings': [
            'booking_id', 'listing_id', 'booking_date', 'nights_booked', 'booking_amount', 'cleaning_fee',
            'service_fee', 'booking_status', 'created_at',
        ],
        'hosts': ['host_id', 'host_name', 'host_since', 'is_superhost', 'response_rate', 'created_at'],
        'listings': [
            'listing_id', 'host_id', 'property_type', 'room_type', 'city', 'country', 'accommodates', 'bedrooms',
            'bathrooms', 'price_per_night', 'created_at',
        ],
    }[entity]) }}
{% endmacro %}

{# `nightly` or `total`, as chosen with --amount-is. #}
{% macro amount_is() -%}
    (select max(setting) from {{ source('bookkeeping', 'settings') }} where source = 'bookings' and name = 'amount_is')
{%- endmacro %}

{# Each distinct row once, with the last place at which it was delivered. #}
{% macro distinct_versions(entity) -%}
    {%- set columns = sent_columns(entity) | join(', ') -%}
    select {{ columns }}, max(delivery * 10000000000 + row_in_delivery) as arrival
    from {{ source('staging', entity) }}
    where {{ in_scope('delivered_' ~ entity) }}
    group by {{ columns }}
{%- endmacro %}

{# The row that wins for each value of `keys`: the newest by created_at, and of those the last delivered. #}
{% macro winners(relation, keys, condition) -%}
    select * from (
        select *, row_number() over (partition by {{ keys }} order by created_at desc, arrival desc) as age
        from {{ relation }}
        where {{ condition }}
    ) as ranked
    where age = 1
{%- endmacro %}

{# What silver and the snapshots make of a bronze row. #}
{% macro refined(entity) -%}
    {% if entity == 'bookings' %}
        booking_id, listing_id, booking_date, nights_booked, booking_amount,
        cast(
            case
                when {{ amount_is() }} = 'total' then booking_amount
                else {{ multiply('nights_booked', 'booking_amount', 2) }}
            end as decimal(18, 2)
        ) as total_amount,
        cleaning_fee, service_fee,
        lower(trim(booking_status)) as booking_status,
        coalesce({{ trimmer('booking_status') }} in ('CANCELLED', 'CANCELED'), false) as is_cancelled,
    {% elif entity == 'hosts' %}
        host_id,
        replace(versions.host_name, ' ', '_') as host_name,
        versions.host_name as original_host_name,
        host_since, is_superhost, response_rate,
        case
            when response_rate > 95 then 'VERY GOOD'
            when response_rate > 80 then 'GOOD'
            when response_rate > 60 then 'FAIR'
            when response_rate <= 60 then 'POOR'
        end as response_rate_quality,
    {% else %}
        {{ sent_columns('listings')[:-1] | join(', ') }},
        {{ tag('price_per_night') }} as price_per_night_tag,
    {% endif %}
    created_at
{%- endmacro %}

{% macro newest_versions(entity, bronze) -%}
    {%- set key = sent_columns(entity)[0] -%}
    with versions as (
        {{ winners(bronze, key, in_scope('delivered_' ~ entity)) }}
    )

    select {{ refined(entity) }} from versions
{%- endmacro %}

{#
    A snapshot sees only the newest version at each run, so it misses two changes between runs, a version that
    arrives late, and a correction. This post-hook rewrites the intervals of the changed keys from bronze.
#}
{% macro rewrite_history(entity, bronze) %}
    {%- set key = sent_columns(entity)[0] -%}
    {%- set in_order = 'over (partition by ' ~ key ~ ' order by created_at)' -%}
    {%- set columns = adapter.get_columns_in_relation(this) | map(attribute='name') | join(', ') if execute -%}
    {% set statements %}
        delete from {{ this }} where {{ in_snapshot_scope('delivered_' ~ entity) }};
        insert into {{ this }} ({{ columns }})
        select {{ columns }} from (
            select
                {{ refined(entity) }},
                md5(cast({{ key }} as varchar) || '|' || cast(row_number() {{ in_order }} as varchar)) as dbt_scd_id,
                created_at as dbt_updated_at,
                created_at as dbt_valid_from,
                coalesce(lead(created_at) {{ in_order }}, cast('9999-12-31' as timestamp)) as dbt_valid_to
            from ({{ winners(bronze, key ~ ', created_at', in_snapshot_scope('delivered_' ~ entity)) }}) as versions
        ) as intervals
    {% endset %}
    {{ return(in_one_transaction(statements)) }}
{% endmacro %}

{# Cancelled bookings count towards the cancellation rate and nothing else. #}
{% macro revenue_measures() -%}
    count(*) as bookings,
    {{ count_where('is_cancelled') }} as cancelled,
    {{ rounded(as_float(count_where('is_cancelled')) ~ ' / count(*)', 4) }} as cancellation_rate,
    cast(sum(case when is_cancelled then 0 else nights_booked end) as bigint) as nights,
    cast(sum(case when is_cancelled then 0 else total_amount end) as decimal(18, 2)) as revenue,
    {% set priced = 'not is_cancelled and total_amount is not null and nights_booked > 0' -%}
    {{ rounded(
        as_float('sum(case when ' ~ priced ~ ' then total_amount end)')
        ~ ' / sum(case when ' ~ priced ~ ' then nights_booked end)'
    ) }} as average_daily_rate
{%- endmacro %}
