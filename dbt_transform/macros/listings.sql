{#
    CTEs that give each listing or host its `columns` as they were last sent. A snapshot sends a column if any of its
    rows has a value in it. So a host's empty field stays empty, but a file of another era, or a summary, erases nothing.

    They cover each city and `key` for which the SQL condition `scope` holds. The last is `last_sent`, with a row for
    each. It also has `first_seen`, `last_seen`, and `carried_from`: the oldest snapshot before `last_seen` that a value
    is from. None is from more than `days` before, if that is given.
#}
{% macro last_sent(key, scope, columns, booleans, days=none) %}
sent as (
    select
        {% for column in columns %}
            coalesce(position(' {{ column }} ' in ' ' || listing_columns || ' ') > 0, true) as {{ column }},
        {% endfor %}
        city,
        snapshot_date
    from {{ source('airbnb', 'snapshots') }}
),

sent_dates as (
    select
        spans.city,
        spans.{{ key }},
        {% for column in columns %}
            max(case when sent.{{ column }} then spans.last_seen end) as {{ column }},
        {% endfor %}
        min(spans.first_seen) as first_seen,
        max(spans.last_seen) as last_seen
    from (
        select city, {{ key }}, first_seen, last_seen from {{ ref('int_listing_sightings') }}
        where {{ key }} is not null and {{ scope }}
    ) as spans
    inner join sent on spans.city = sent.city and spans.last_seen = sent.snapshot_date
    group by spans.city, spans.{{ key }}
),

-- The snapshots that a value may be from, so that the others stay unread. After a load they are often only the last two.
needed as (
    select snapshot_date from sent
    where snapshot_date >= (
        select min(least(last_seen{% for column in columns %}, coalesce({{ column }}, last_seen){% endfor %}))
        from sent_dates
    )
),

last_sent as (
    select
        dates.city,
        dates.{{ key }},
        {% for column in columns %}
            {% set is_last = 'sightings.snapshot_date = dates.' ~ column %}
            {% if column in booleans %}
                max(case when {{ is_last }} then cast(sightings.{{ column }} as integer) end) = 1 as {{ column }},
            {% else %}
                max(case when {{ is_last }} then sightings.{{ column }} end) as {{ column }},
            {% endif %}
        {% endfor %}
        dates.first_seen,
        dates.last_seen,
        nullif(min(sightings.snapshot_date), dates.last_seen) as carried_from
    from sent_dates as dates
    inner join {{ source('airbnb', 'listings') }} as sightings
        on dates.city = sightings.city and dates.{{ key }} = sightings.{{ key }}
    where
        sightings.snapshot_date in (select needed.snapshot_date from needed)
        and sightings.snapshot_date in (dates.last_seen{% for column in columns %}, dates.{{ column }}{% endfor %})
        {% if days %}and {{ days_between('sightings.snapshot_date', 'dates.last_seen') }} <= {{ days }}{% endif %}
    group by dates.city, dates.{{ key }}, dates.first_seen, dates.last_seen
)
{% endmacro %}

{#
    int_price_checks as a subquery for a view's left join. The grouping changes no row. It shows a warehouse that the
    join can be skipped where no price is read.
#}
{% macro absurd_prices(key='partition_id') -%}
    (
        select {{ key }}, snapshot_date, listing_id, min(most_for_a_night) as most_for_a_night
        from {{ ref('int_price_checks') }}
        group by {{ key }}, snapshot_date, listing_id
    )
{%- endmacro %}

{# With a bigint for the nights, DuckDB would multiply and round in 128 bits, which is several times slower. #}
{% macro estimated_revenue(nights, price) -%}
    cast(round(cast({{ nights }} as integer) * {{ price }}) as decimal(18, 2))
{%- endmacro %}
