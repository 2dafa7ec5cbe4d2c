{# SQL condition on a row of int_listing_steps. The description of `commercial_homes` has it in words. #}
{% macro is_commercial_home() -%}
    is_short_let_home and (estimated_nights > 90 or host_entire_homes > 1)
{%- endmacro %}

{# By name, the counts of a market's rows in int_listing_steps. Those of its parts add up to its own. #}
{% macro market_counts() %}
    {{ return({
        'listings': 'count(*)',
        'entire_homes': count_where("room_type = 'Entire home/apt'"),
        'short_let_homes': count_where('is_short_let_home'),
        'private_rooms': count_where("room_type = 'Private room'"),
        'shared_rooms': count_where("room_type = 'Shared room'"),
        'hotel_rooms': count_where("room_type = 'Hotel room'"),
        'priced_listings': 'count(price)',
        'price_outliers': count_where('price_is_outlier'),
        'matched_listings': 'count(log_price_change)',
        'estimated_nights': 'cast(sum(estimated_nights) as bigint)',
        'short_let_homes_over_90_nights': count_where('is_short_let_home and estimated_nights > 90'),
        'entire_homes_over_90_nights': count_where("room_type = 'Entire home/apt' and estimated_nights > 90"),
        'commercial_homes': count_where(is_commercial_home()),
        'minimum_1_to_6_nights': count_where('minimum_nights between 0 and 6'),
        'minimum_7_to_27_nights': count_where('minimum_nights between 7 and 27'),
        'minimum_28_to_29_nights': count_where('minimum_nights between 28 and 29'),
        'minimum_30_nights_or_more': count_where('minimum_nights >= 30'),
        'short_term': count_where('is_short_term'),
        'license_blank': count_where("license_status = 'blank'"),
        'license_no_number': count_where("license_status = 'no_number'"),
        'license_exempt': count_where("license_status = 'exempt'"),
        'license_pending': count_where("license_status = 'pending'"),
        'license_given': count_where("license_status = 'given'"),
        'license_shared': count_where('license_is_shared'),
        'unlicensed_short_term': count_where('is_unlicensed'),
        'multi_host_listings': count_where('host_listings > 1'),
        'with_stay_known': 'count(case when room_type is not null then minimum_nights end)',
        'with_term_known': 'count(is_short_term)',
        'with_license_known': 'count(license_status)',
        'with_unlicensed_known': 'count(is_unlicensed)',
    }) }}
{% endmacro %}

{# Like market_counts, for the sums that are no whole numbers. #}
{% macro market_amounts() %}
    {{ return({
        'log_price_changes': 'sum(log_price_change)',
        'estimated_revenue': 'sum(estimated_revenue)',
        'multi_host_revenue': 'sum(case when host_listings > 1 then estimated_revenue else 0 end)',
    }) }}
{% endmacro %}

{% macro market_sums() -%}
    {% for name, aggregate in dict(market_counts(), **market_amounts()).items() %}
        {{ aggregate }} as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
{%- endmacro %}

{% macro median_price() -%}
    percentile_cont(0.5) within group (order by cast(price as double precision))
{%- endmacro %}

{# A market's measures, from `totals`, which has its market_sums and its `median_price`, and from `snapshots`. #}
{% macro measure_columns() -%}
    snapshots.looks_partial,
    snapshots.currency,
    snapshots.price_basis,
    coalesce(totals.listings, 0) as listings,
    case when totals.listings is null then 0 when totals.with_stay_known > 0 then totals.short_let_homes end
        as short_let_homes,
    {% for name in [
        'entire_homes', 'private_rooms', 'shared_rooms', 'hotel_rooms', 'priced_listings', 'price_outliers'
    ] %}
        coalesce(totals.{{ name }}, 0) as {{ name }},
    {% endfor %}
    {{ rounded('totals.median_price') }} as median_price,
    totals.log_price_changes / nullif(totals.matched_listings, 0) as log_price_change,
    totals.matched_listings,
    totals.estimated_nights,
    cast(totals.estimated_revenue as decimal(28, 2)) as estimated_revenue,
    case when totals.estimated_nights is not null then totals.short_let_homes_over_90_nights end
        as short_let_homes_over_90_nights,
    snapshots.short_let_under_nights,
    {% for name in ['entire_homes_over_90_nights', 'commercial_homes'] %}
        case when totals.estimated_nights is not null then totals.{{ name }} end as {{ name }},
    {% endfor %}
    totals.minimum_1_to_6_nights,
    totals.minimum_7_to_27_nights,
    totals.minimum_28_to_29_nights,
    totals.minimum_30_nights_or_more,
    case when totals.with_term_known > 0 then totals.short_term end as short_term,
    {% for status in ['blank', 'no_number', 'exempt', 'pending', 'given', 'shared'] %}
        case when totals.with_license_known > 0 then totals.license_{{ status }} end as license_{{ status }},
    {% endfor %}
    case when totals.with_unlicensed_known > 0 then totals.unlicensed_short_term end as unlicensed_short_term,
    totals.multi_host_listings,
    {{ rounded(
        'cast(totals.multi_host_revenue as double precision)'
        ~ ' / nullif(cast(totals.estimated_revenue as double precision), 0)', 4
    ) }} as multi_host_revenue_share
{%- endmacro %}

{#
    CTEs that measure markets, such as neighbourhoods. The last is `measures`, with a row per market and snapshot.

    They read two CTEs of the model: `snapshots`, which is int_snapshot_pairs, and `listings`, which has the columns of
    int_listing_steps, `is_whole_city`, and the `keys` that tell markets apart. The keys include `city`, and are never
    null. A row of `listings` with no step counts for nothing, but gives its market a row.
#}
{% macro market_measures(keys) %}
{% set market = keys | join(', ') %}

-- This includes listings that left, so a neighbourhood that lost its last one still has a row. A listing that moves
-- leaves one neighbourhood and arrives in another, and does neither in the city.
markets as (
    select
        {{ market }},
        snapshot_date,
        {{ count_where("step in ('stayed', 'moved_out', 'left')") }} as listings_before,
        {{ count_where("step = 'arrived' or (step = 'moved_in' and not is_whole_city)") }} as arrived,
        {{ count_where('is_found_late') }} as found_late,
        {{ count_where("step = 'returned'") }} as returned,
        {{ count_where("step = 'left' or (step = 'moved_out' and not is_whole_city)") }} as gone,
        {{ count_where("step = 'moved_in'") }} as moved_in,
        {{ count_where("step = 'moved_out'") }} as moved_out
    from listings
    group by {{ market }}, snapshot_date
),

totals as (
    select
        {{ market }},
        snapshot_date,
        {{ median_price() }} as median_price,
        {{ market_sums() }}
    from listings
    where step in ('stayed', 'moved_in', 'arrived', 'returned')
    group by {{ market }}, snapshot_date
),

measures as (
    select
        {% for key in keys %}markets.{{ key }}, {% endfor %}
        markets.snapshot_date,
        {{ measure_columns() }},
        snapshots.compared_with,
        case when snapshots.compared_with is not null then markets.listings_before end as listings_before,
        case when snapshots.compared_with is not null then markets.arrived end as listings_arrived,
        case when snapshots.compared_with is not null then markets.found_late end as listings_found_late,
        case when snapshots.compared_with is not null then markets.returned end as listings_returned,
        case when snapshots.compared_with is not null then markets.gone end as listings_left,
        case when snapshots.compared_with is not null then markets.moved_in end as arrived_from_other_neighbourhoods,
        case when snapshots.compared_with is not null then markets.moved_out end as left_for_other_neighbourhoods,
        snapshots.stamp
    from markets
    inner join snapshots on markets.city = snapshots.city and markets.snapshot_date = snapshots.snapshot_date
    left join totals
        on
            {% for key in keys %}markets.{{ key }} = totals.{{ key }} and {% endfor %}
            markets.snapshot_date = totals.snapshot_date
)
{% endmacro %}

{#
    CTEs that chain each market's snapshots. The last is `indexed`: the CTE `measures` with `price_index` and
    `price_index_since`. The index starts again at 100 wherever fewer than five listings link a priced snapshot to the
    one before.
#}
{% macro price_indexes(keys) %}
{% set so_far = 'order by snapshot_date rows between unbounded preceding and current row' %}
chains as (
    select
        *,
        max(case when priced_listings > 0 and matched_listings < 5 then snapshot_date end)
            over (partition by {{ keys | join(', ') }} {{ so_far }}) as chain_start
    from measures
),

chained as (
    select
        *,
        sum(case when matched_listings >= 5 then log_price_change else 0 end)
            over (partition by {{ keys | join(', ') }}, chain_start {{ so_far }}) as log_index
    from chains
),

indexed as (
    select
        *,
        case when priced_listings > 0 then {{ rounded('100 * exp(log_index)', 1) }} end as price_index,
        case when priced_listings > 0 then chain_start end as price_index_since
    from chained
)
{% endmacro %}

{# A query with two rows, in which `column` is true and false. #}
{% macro true_and_false(column) -%}
    select true as {{ column }} union all select false as {{ column }}
{%- endmacro %}
