{{ config(materialized='view', meta={'is_counted': false}) }}

{% set columns = [
    'snapshot_date', 'looks_partial', 'currency', 'price_basis', 'listings', 'short_let_homes', 'entire_homes',
    'private_rooms', 'shared_rooms', 'hotel_rooms', 'priced_listings', 'price_outliers', 'median_price', 'price_index',
    'price_index_since', 'matched_listings', 'estimated_nights', 'estimated_revenue', 'short_let_homes_over_90_nights',
    'short_let_under_nights', 'entire_homes_over_90_nights', 'commercial_homes', 'minimum_1_to_6_nights',
    'minimum_7_to_27_nights', 'minimum_28_to_29_nights', 'minimum_30_nights_or_more', 'short_term', 'license_blank',
    'license_no_number', 'license_exempt', 'license_pending', 'license_given', 'license_shared',
    'unlicensed_short_term', 'multi_host_listings', 'multi_host_revenue_share',
] %}

{% set listings %}
    select * from {{ ref('int_listing_steps') }}
    where step not in ('left', 'moved_out')
{% endset %}

{# Every way to cut a city, but for the two that are stored. #}
{% set cuts %}
    select place_kind, is_by_room_type, is_by_stay
    from (
        select 'city' as place_kind union all select 'district' union all select 'neighbourhood'
    ) as places
    cross join ({{ true_and_false('is_by_room_type') }}) as room_types
    cross join ({{ true_and_false('is_by_stay') }}) as stays
    where place_kind = 'district' or is_by_room_type or is_by_stay
{% endset %}

-- A view, so that a load pays for no segment.
with snapshots as (
    select * from {{ ref('int_snapshot_pairs') }}
),

{{ segment_measures(listings, cuts, ['city', 'district', 'neighbourhood'], {
    'city': 'city',
    'place_kind': 'place_kind',
    'place': "case place_kind when 'city' then city when 'district' then district else nullif(neighbourhood, '') end",
}) }}

{% for place_kind in ['city', 'neighbourhood'] %}
    select
        city,
        cast('{{ place_kind }}' as varchar) as place_kind,
        {{ place_kind }} as place,
        cast('all' as varchar) as room_type,
        cast('all' as varchar) as stay,
        true as is_stored,
        {{ columns | join(', ') }}
    from {{ ref(place_kind ~ '_market') }}
    where {{ place_kind }} is not null

    union all
{% endfor %}

select
    city,
    place_kind,
    place,
    room_type,
    stay,
    false as is_stored,
    {{ columns | join(', ') }}
from indexed
where place is not null and room_type is not null
