{#
    The scope `changed_months`, which needs the column `month`: the months with a changed local day. If a position has
    changed its location or its city, it is every month.
#}
{% macro scope_changed_months() -%}
    month in (
        select cast(date_trunc('month', changed_dates.local_date) as date)
        from ({{ changed_local_dates() }}) as changed_dates
    )
    {{- ' or 1 = 1' if or_regrouped() | trim }}
{%- endmacro %}
