{{ config(materialized='view', meta={'is_counted': false}, tags=['airbnb']) }}

{% set columns = [
    'snapshot_date', 'looks_partial', 'currency', 'price_basis', 'listings', 'short_let_homes', 'entire_homes',
    'private_rooms', 'shared_rooms', 'hotel_rooms', 'priced_listings', 'price_outliers', 'median_price', 'price_index',
    'price_index_since', 'matched_listings', 'estimated_nights', 'estimated_revenue', 'short_let_homes_over_90_nights',
    'entire_homes_over_90_nights', 'commercial_homes', 'minimum_30_nights_or_more', 'short_term', 'license_blank',
    'license_exempt', 'license_given', 'unlicensed_short_term', 'multi_host_listings',
] %}

{# Outside every area the id is empty, so that it can be joined on. #}
{% set listings %}
    select
        steps.*,
        layers.layer,
        coalesce(placed.area_id, '') as area_id
    from {{ ref('int_listing_steps') }} as steps
    inner join (select distinct layer, city from {{ ref('int_city_areas') }}) as layers on steps.city = layers.city
    left join {{ ref('listing_area') }} as placed
        on
            layers.layer = placed.layer
            and steps.city = placed.city
            and steps.snapshot_date = placed.snapshot_date
            and steps.listing_id = placed.listing_id
    where steps.step not in ('left', 'moved_out')
{% endset %}

{% set cuts %}
    select is_by_room_type, is_by_stay
    from ({{ true_and_false('is_by_room_type') }}) as room_types
    cross join ({{ true_and_false('is_by_stay') }}) as stays
    where is_by_room_type or is_by_stay
{% endset %}

-- A view, so that a load pays for no segment.
with snapshots as (
    select * from {{ ref('int_snapshot_pairs') }}
),

{{ segment_measures(listings, cuts, ['city', 'layer', 'area_id'], {
    'city': 'city', 'layer': 'layer', 'area_id': 'area_id',
}) }}

select
    layer,
    nullif(area_id, '') as area_id,
    city,
    room_type,
    stay,
    {{ columns | join(', ') }}
from indexed
where room_type is not null
