{# What the four warehouses spell differently. #}

{#
    Rounds half away from zero. Rounding a float goes to the even digit on some warehouses, hence the decimal.
    A cast alone would not do, since Redshift cuts off the digits that do not fit.
#}
{% macro rounded(expression, places=2) -%}
    cast(round(cast({{ expression }} as decimal(28, 8)), {{ places }}) as decimal(18, {{ places }}))
{%- endmacro %}

{% macro add_days(day, days) -%}
    {%- if target.type == 'snowflake' -%}
        dateadd(day, {{ days }}, {{ day }})
    {%- else -%}
        ({{ day }} + cast({{ days }} as integer))
    {%- endif -%}
{%- endmacro %}

{# Whole days from `first` to `last`. #}
{% macro days_between(first, last) -%}
    (cast({{ last }} as date) - cast({{ first }} as date))
{%- endmacro %}

{% macro part_of(part, moment) -%}
    cast(extract({{ part }} from {{ moment }}) as integer)
{%- endmacro %}

{# Monday is 1. Counted from a fixed Monday, since Snowflake's own number depends on a session setting. #}
{% macro iso_weekday(day) -%}
    cast(mod({{ days_between("'1900-01-01'", day) }}, 7) + 1 as integer)
{%- endmacro %}

{% macro count_where(condition) -%}
    cast(sum(case when {{ condition }} then 1 else 0 end) as bigint)
{%- endmacro %}

{# Goes after a CTE's `as`. A large CTE that is read twice is then computed twice, instead of being held in memory. #}
{% macro not_materialized() -%}
    {{ 'not materialized' if target.type in ('duckdb', 'postgres') }}
{%- endmacro %}

{# A query with the column n, from 0 to 10 ** digits - 1. Redshift has no generate_series. #}
{% macro numbers(digits) -%}
    select {% for place in range(digits) %}{{ 10 ** place }} * d{{ place }}.n{{ ' + ' if not loop.last }}{% endfor %} as n
    from {% for place in range(digits) -%}
        ({% for n in range(10) %}select {{ n }} as n{{ ' union all ' if not loop.last }}{% endfor %}) as d{{ place }}
        {{ 'cross join ' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{% macro far_future() -%}
    cast('9999-12-31' as date)
{%- endmacro %}
