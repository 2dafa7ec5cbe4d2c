{#
    A market's measures per snapshot, for a city (`place` is []) or for each neighbourhood (['neighbourhood']).
    A listing with no neighbourhood is under '' while rows are joined, and under null in the result.
#}
{% macro market(place) %}
    {%- set area = (['city'] + place) | join(', ') -%}
    {%- set grain = area ~ ', snapshot_date' -%}
    {%- set so_far = 'order by snapshot_date rows between unbounded preceding and current row' -%}
    with listings as (
        select * from {{ ref('int_listing_steps') }}
        where {{ in_scope('changed_cities') }}
    ),

    present as (
        select
            {{ grain }},
            count(*) as listings,
            {% for name, room_type in [
                ('entire_homes', 'Entire home/apt'), ('private_rooms', 'Private room'),
                ('shared_rooms', 'Shared room'), ('hotel_rooms', 'Hotel room'),
            ] %}
                {{ count_where("room_type = '" ~ room_type ~ "'") }} as {{ name }},
            {% endfor %}
            count(price) as priced_listings,
            cast(sum(estimated_nights) as bigint) as estimated_nights,
            cast(sum(estimated_revenue) as decimal(18, 2)) as estimated_revenue,
            {{ count_if_known("room_type = 'Entire home/apt' and estimated_nights > 90", 'estimated_nights') }}
                as entire_homes_over_90_nights,
            {% for name, low, high in [('1_to_6', 0, 6), ('7_to_27', 7, 27), ('28_to_29', 28, 29)] %}
                {{ count_where('minimum_nights between ' ~ low ~ ' and ' ~ high) }} as minimum_{{ name }}_nights,
            {% endfor %}
            {{ count_where('minimum_nights >= 30') }} as minimum_30_nights_or_more,
            {{ count_if_known('is_short_term', 'is_short_term') }} as short_term,
            {% for status in ['blank', 'exempt', 'pending', 'given'] %}
                {{ count_if_known("license_status = '" ~ status ~ "'", 'license_status') }} as license_{{ status }},
            {% endfor %}
            {{ count_if_known('license_is_shared', 'license_status') }} as license_shared,
            {{ count_if_known('is_unlicensed', 'is_unlicensed') }} as unlicensed_short_term,
            {{ count_where('host_listings > 1') }} as multi_host_listings,
            {{ rounded(
                as_float('sum(case when host_listings > 1 then estimated_revenue else 0 end)')
                ~ ' / nullif(' ~ as_float('sum(estimated_revenue)') ~ ', 0)', 4
            ) }} as multi_host_revenue_share,
            {{ count_where("step = 'arrived'") }} as arrived,
            {{ count_where("step = 'returned'") }} as returned,
            count(log_price_change) as matched_listings,
            avg(log_price_change) as log_price_change
        from listings
        where step != 'left'
        group by {{ grain }}
    ),

    medians as (
        select
            {{ grain }},
            {{ rounded('percentile_cont(0.5) within group (order by ' ~ as_float('price') ~ ')') }} as median_price
        from listings
        where price is not null
        group by {{ grain }}
    ),

    -- From all steps, so that a neighbourhood whose last listing left still has its row.
    areas as (
        select {{ grain }}, {{ count_where("step = 'left'") }} as gone
        from listings
        group by {{ grain }}
    ),

    -- The index starts again at 100 wherever too few listings link a priced snapshot to the one before.
    links as (
        select
            {{ grain }},
            case when matched_listings >= 5 then log_price_change else 0 end as log_price_change,
            max(case when matched_listings < 5 then snapshot_date end) over (partition by {{ area }} {{ so_far }})
                as price_index_since
        from present
        where priced_listings > 0
    ),

    chained as (
        select
            {{ grain }},
            price_index_since,
            100 * exp(sum(log_price_change) over (partition by {{ area }}, price_index_since {{ so_far }})) as price_index
        from links
    )

    select
        areas.city,
        {% for column in place %}nullif(areas.{{ column }}, '') as {{ column }},{% endfor %}
        areas.snapshot_date,
        snapshots.looks_partial,
        snapshots.currency,
        snapshots.price_basis,
        {% for column in ['listings', 'entire_homes', 'private_rooms', 'shared_rooms', 'hotel_rooms', 'priced_listings'] %}
            coalesce(present.{{ column }}, 0) as {{ column }},
        {% endfor %}
        medians.median_price,
        {{ rounded('chained.price_index', 1) }} as price_index,
        chained.price_index_since,
        present.matched_listings,
        present.estimated_nights,
        present.estimated_revenue,
        present.entire_homes_over_90_nights,
        present.minimum_1_to_6_nights,
        present.minimum_7_to_27_nights,
        present.minimum_28_to_29_nights,
        present.minimum_30_nights_or_more,
        present.short_term,
        present.license_blank,
        present.license_exempt,
        present.license_pending,
        present.license_given,
        present.license_shared,
        present.unlicensed_short_term,
        present.multi_host_listings,
        present.multi_host_revenue_share,
        snapshots.compared_with,
        {% for name, count in [('arrived', 'present.arrived'), ('returned', 'present.returned'), ('left', 'areas.gone')] %}
            case when snapshots.compared_with is not null then coalesce({{ count }}, 0) end as listings_{{ name }}
            {{- ',' if not loop.last }}
        {% endfor %}
    from areas
    inner join {{ ref('int_snapshot_pairs') }} as snapshots
        on areas.city = snapshots.city and areas.snapshot_date = snapshots.snapshot_date
    {% for other in ['present', 'medians', 'chained'] %}
        left join {{ other }}
            on {% for column in grain.split(', ') -%}
                areas.{{ column }} = {{ other }}.{{ column }}{{ ' and ' if not loop.last }}
            {%- endfor %}
    {% endfor %}
{% endmacro %}

{# Null, not 0, where `known` is null on every row. #}
{% macro count_if_known(condition, known) -%}
    case when count({{ known }}) > 0 then {{ count_where(condition) }} end
{%- endmacro %}
