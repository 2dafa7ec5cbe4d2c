{#
    A snapshot's post-hook: rewrites the history of the keys in `scope` from `versions`, which holds every version.
    A dbt snapshot sees only the newest version at each run, so alone it would miss two changes between runs, a version
    that arrives late, and a correction.
#}
{% macro rewrite_history(versions, key, scope) %}
    {%- set columns = adapter.get_columns_in_relation(this) | map(attribute='name') | join(', ') if execute -%}
    {%- set condition = in_snapshot_scope(scope) -%}
    {% set statements %}
        delete from {{ this }} where {{ condition }};

        insert into {{ this }} ({{ columns }})
        with ranked as (
            select *, row_number() over (partition by {{ key }}, created_at order by arrival desc) as age
            from {{ versions }}
            where {{ condition }}
        ),

        -- Of two versions with the same created_at, the one delivered later is a correction and replaces the other.
        ordered as (
            select
                *,
                row_number() over (partition by {{ key }} order by created_at) as version_number,
                lead(created_at) over (partition by {{ key }} order by created_at) as next_created_at
            from ranked
            where age = 1
        ),

        intervals as (
            select
                *,
                md5(cast({{ key }} as varchar) || '|' || cast(version_number as varchar)) as dbt_scd_id,
                created_at as dbt_updated_at,
                created_at as dbt_valid_from,
                coalesce(next_created_at, cast('9999-12-31' as timestamp)) as dbt_valid_to
            from ordered
        )

        select {{ columns }} from intervals
    {% endset %}
    {{ return(in_one_transaction(statements)) }}
{% endmacro %}

{# The aggregate columns of the revenue marts. Cancelled bookings count towards the cancellation rate and nothing else. #}
{% macro revenue_measures() -%}
    count(*) as bookings,
    {{ count_where('is_cancelled') }} as cancelled,
    {{ rounded('avg(cast(case when is_cancelled then 1 else 0 end as double precision))', 4) }} as cancellation_rate,
    cast(sum(case when is_cancelled then 0 else nights_booked end) as bigint) as nights,
    cast(sum(case when is_cancelled then 0 else total_amount end) as decimal(18, 2)) as revenue,
    {% set daily_rate -%}
        cast(sum(case when not is_cancelled and nights_booked > 0 then total_amount end) as double precision)
        / sum(case when not is_cancelled and nights_booked > 0 and total_amount is not null then nights_booked end)
    {%- endset -%}
    {{ rounded(daily_rate) }} as average_daily_rate
{%- endmacro %}
