{{ config(meta={'reads_only': 'boundaries'}) }}

with {{ neighbourhoods_around(ref('int_locations'), ['location_key']) }}

select
    location_key,
    city,
    min(neighbourhood) as neighbourhood
from in_neighbourhoods
group by location_key, city
