{#
    CTEs that measure the segments of some places, without turnover. The last is `indexed`, as in price_indexes, with a
    row for each market that has listings. Its columns `room_type` and `stay` are a segment's, and may be `all`.

    `listings` is a query with the columns of int_listing_steps, and the `place_columns` that say where a listing lies.
    `cuts` is a query with a row for each way to cut them, and the columns `is_by_room_type` and `is_by_stay`.
    `place_keys` gives by name the SQL that tells places apart, from both. The CTE `snapshots` is int_snapshot_pairs.

    A listing counts in every cut. So the listings are first summed once, into the parts that no cut splits, and only the
    median needs each of them again. Neither query is a CTE: DuckDB holds all of a view's CTE that is read twice, and
    then works out every column, whichever are asked for.
#}
{% macro segment_measures(listings, cuts, place_columns, place_keys) %}
{% set part = (place_columns + ['room_type', 'stay', 'snapshot_date']) | join(', ') %}
{% set keys = dict(
    place_keys,
    room_type="case when is_by_room_type then room_type else 'all' end",
    stay="case when is_by_stay then stay else 'all' end",
) %}
{% set market -%}
    {% for name, sql in keys.items() %}{{ sql }} as {{ name }}, {% endfor %}snapshot_date
{%- endset %}
{% set sums = dict(market_counts(), **market_amounts()) %}

parts as (
    select
        {{ part }},
        {{ market_sums() }}
    from ({{ listings }}) as listings
    group by {{ part }}
),

-- A market has a row for each of its parts, and one for its median.
contributions as (
    select
        {{ market }},
        {% for name in sums %}{{ name }}, {% endfor %}
        cast(null as double precision) as median_price
    from parts
    cross join ({{ cuts }}) as cuts

    union all

    select
        {{ market }},
        {% for name in sums %}null as {{ name }}, {% endfor %}
        {{ median_price() }} as median_price
    from ({{ listings }}) as listings
    cross join ({{ cuts }}) as cuts
    group by {{ range(1, keys | length + 2) | join(', ') }}
),

totals as (
    select
        {{ keys | join(', ') }},
        snapshot_date,
        {% for name in market_counts() %}cast(sum({{ name }}) as bigint) as {{ name }}, {% endfor %}
        {% for name in market_amounts() %}sum({{ name }}) as {{ name }}, {% endfor %}
        max(median_price) as median_price
    from contributions
    group by {{ keys | join(', ') }}, snapshot_date
),

measures as (
    select
        {% for name in keys %}totals.{{ name }}, {% endfor %}
        totals.snapshot_date,
        {{ measure_columns() }}
    from totals
    inner join snapshots on totals.city = snapshots.city and totals.snapshot_date = snapshots.snapshot_date
),

{{ price_indexes(keys | list) }}
{% endmacro %}
