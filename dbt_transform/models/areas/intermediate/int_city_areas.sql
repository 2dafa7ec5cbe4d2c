{{ config(tags=['airbnb']) }}

{# About two kilometres. #}
{% set margin_degrees = 0.02 %}

with areas as (
    select * from {{ source('areas', 'areas') }}
),

with_listings as (
    select distinct
        layer,
        city,
        area_id
    from {{ ref('int_listing_areas') }}
    where is_inside
),

drawn_cities as (
    select
        city,
        min(west) as west,
        min(south) as south,
        max(east) as east,
        max(north) as north
    from {{ source('airbnb', 'neighbourhoods') }}
    where has_boundary
    group by city
),

-- For a city with no boundaries, the box around its listings. That also holds places which are not in the city.
extents as (
    select
        drawn_cities.*,
        true as is_drawn
    from drawn_cities
    union all
    select
        city,
        min(longitude) - {{ margin_degrees }} as west,
        min(latitude) - {{ margin_degrees }} as south,
        max(longitude) + {{ margin_degrees }} as east,
        max(latitude) + {{ margin_degrees }} as north,
        false as is_drawn
    from {{ source('airbnb', 'listings') }}
    where city not in (select drawn_cities.city from drawn_cities)
    group by city
),

nearby_and_empty as (
    select
        areas.layer,
        areas.area_id,
        areas.latitude,
        areas.longitude,
        extents.city as nearby_city,
        extents.is_drawn
    from areas
    inner join extents
        on
            areas.west <= extents.east and areas.east >= extents.west
            and areas.south <= extents.north and areas.north >= extents.south
    left join with_listings
        on
            areas.layer = with_listings.layer
            and areas.area_id = with_listings.area_id
            and extents.city = with_listings.city
    where with_listings.area_id is null
),

{{ neighbourhoods_around('nearby_and_empty', ['layer', 'area_id', 'nearby_city']) }},

covered as (
    select * from with_listings
    union
    select
        layer,
        city,
        area_id
    from in_neighbourhoods
    where city = nearby_city
),

possibly_covered as (
    select * from covered
    union
    select
        layer,
        nearby_city as city,
        area_id
    from nearby_and_empty
    where not is_drawn
),

layer_sizes as (
    select
        layer,
        count(*) as areas
    from areas
    group by layer
),

-- If nine in ten areas of a layer may be in a city, the layer is the city's, and the rest are its harbours and islands.
own_layers as (
    select
        possibly_covered.layer,
        possibly_covered.city
    from possibly_covered
    inner join layer_sizes on possibly_covered.layer = layer_sizes.layer
    group by possibly_covered.layer, possibly_covered.city, layer_sizes.areas
    having 10 * count(*) >= 9 * layer_sizes.areas
)

select * from covered
union
select
    own_layers.layer,
    own_layers.city,
    areas.area_id
from own_layers
inner join areas on own_layers.layer = areas.layer
