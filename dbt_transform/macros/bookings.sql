{#
    A snapshot's post-hook: rewrites the history of the keys in `scope` from `versions`, which holds every version.
    dbt's own merge sees only the newest version at each run. It would miss two changes between runs, a version that
    arrives late, and a correction, and it reads all of the history. So the snapshots give it no rows.
#}
{% macro rewrite_history(versions, key, scope) %}
    {%- set columns = adapter.get_columns_in_relation(this) | map(attribute='name') | join(', ') if execute -%}
    {#- dbt caches a new table only after its hooks, so a first build shows here, and writes every key. -#}
    {%- set condition = scope_condition(scope) if not execute or load_relation(this) else '1 = 1' -%}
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

{#
    The aggregate columns of the revenue marts. Only stays have nights, and only they and earnings have revenue.
    The query must group by currency. A sum has more digits than an amount, so that no number of bookings can overflow it.
#}
{% macro revenue_measures() -%}
    {%- set is_stay = "status_kind = 'stay'" -%}
    {%- set has_rate = is_stay ~ " and nights_booked > 0 and total_amount is not null" -%}
    {%- set cancellation_rate -%}
        avg(cast(case status_kind when 'cancelled' then 1 when 'stay' then 0 end as double precision))
    {%- endset -%}
    {%- set daily_rate -%}
        cast(sum(case when {{ has_rate }} then total_amount end) as double precision)
        / sum(case when {{ has_rate }} then nights_booked end)
    {%- endset -%}
    {{ count_where("status_kind in ('stay', 'cancelled')") }} as bookings,
    {{ count_where("status_kind = 'cancelled'") }} as cancelled,
    {{ rounded(cancellation_rate, 4) }} as cancellation_rate,
    cast(sum(case when {{ is_stay }} then nights_booked else 0 end) as bigint) as nights,
    cast(sum(case when {{ is_stay }} or layout = 'earnings' then total_amount else 0 end) as decimal(38, 2)) as revenue,
    {{ rounded(daily_rate) }} as average_daily_rate,
    {{ count_where("status_kind = 'not_booked'") }} as not_booked,
    {{ count_where("status_kind = 'unknown'") }} as unknown_status,
    {{ count_where("status_kind = 'money_only'") }} as money_only
{%- endmacro %}

{# Revenue per occupied night, over the rows of int_stay_months that have both. `stays` is that model's alias. #}
{% macro daily_rate_of_stay_months(stays) -%}
    {%- set rate -%}
        cast(sum(case when {{ stays }}.nights_booked > 0 then {{ stays }}.revenue end) as double precision)
        / nullif(sum(case when {{ stays }}.revenue is not null then {{ stays }}.nights end), 0)
    {%- endset -%}
    {{ rounded(rate) }}
{%- endmacro %}

{# The first day of the month that is `months` after the month of `day`. #}
{% macro month_after(day, months) -%}
    cast({{ dbt.dateadd('month', months, "cast(date_trunc('month', " ~ day ~ ") as date)") }} as date)
{%- endmacro %}

{# A month as a number that grows by one from each month to the next. #}
{% macro month_number(day) -%}
    (12 * {{ part_of('year', day) }} + {{ part_of('month', day) }})
{%- endmacro %}
