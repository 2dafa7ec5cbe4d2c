unit_tests:
  - name: a_rate_needs_fifty_dwellings_and_an_empty_area_counts_zero
    description: Listing 1 is deep inside `busy`, 2 is in it near `empty`, 3 is in `park`, and 4 is outside them all.
    model: area_market
    given:
      - input: ref('int_snapshot_pairs')
        format: sql
        rows: |
          select
              'a' as city, cast('2024-01-01' as date) as snapshot_date, false as looks_partial, 'USD' as currency,
              'list' as price_basis, cast(null as date) as compared_with, 28 as short_let_under_nights
      - input: ref('city_market')
        rows: [{city: a, snapshot_date: 2024-01-01, listings: 4, entire_homes: 4, multi_host_listings: 0}]
      - input: ref('dim_area')
        format: csv
        rows: |
          layer,area_id,dwellings
          wards,busy,50
          wards,empty,1000
          wards,park,49
          wards,uncounted,
      - input: ref('int_listing_steps')
        format: csv
        rows: |
          city,snapshot_date,listing_id,step,room_type
          a,2024-01-01,1,arrived,Entire home/apt
          a,2024-01-01,2,arrived,Entire home/apt
          a,2024-01-01,3,arrived,Entire home/apt
          a,2024-01-01,4,arrived,Entire home/apt
      - input: ref('int_listing_areas')
        format: csv
        rows: |
          layer,city,snapshot_date,listing_id,area_id,is_certain
          wards,a,2024-01-01,1,busy,true
          wards,a,2024-01-01,2,busy,false
          wards,a,2024-01-01,2,empty,false
          wards,a,2024-01-01,3,park,true
      - input: ref('int_area_steps')
        format: sql
        rows: |
          select 'wards' as layer, 'a' as city, cast('2024-01-01' as date) as snapshot_date, steps.*
          from (
              select 'busy' as area_id, 1 as listing_id, 'arrived' as step
              union all select 'busy', 2, 'arrived' union all select 'park', 3, 'arrived'
              union all select '', 4, 'arrived' union all select 'empty', null, null
              union all select 'uncounted', null, null
          ) as steps
    expect:
      format: csv
      rows: |
        area_id,entire_homes,entire_homes_per_1000,entire_homes_per_1000_low,entire_homes_per_1000_high,multi_host_listings,commercial_homes,why_null
        busy,2,40,20,40,0,,
        empty,0,0,0,1,0,,
        park,1,,,,0,,under 50 dwellings
        uncounted,0,,,,0,,no count of dwellings
        ,1,,,,0,,outside every area

  - name: an_area_is_a_citys_if_it_has_a_listing_or_lies_in_its_boundaries
    description: >-
      The city `drawn` is a triangle. `county` has an area beyond it, which is left out. `own` has one too, but nine of
      its ten areas have listings. The city `plain` has no boundaries. Its listing is in `county`'s area `lived_in`,
      beside the empty `far`, which may be another town. All of the layer `wards` is beside it too, and so is its own.
    model: int_city_areas
    given:
      - input: source('areas', 'areas')
        format: sql
        rows: |
          select *, longitude as west, longitude as east, latitude as south, latitude as north
          from (
              select 'county' as layer, 'within' as area_id, 0.2 as longitude, 0.2 as latitude
              union all select 'county', 'beyond', 0.9, 0.9 union all select 'county', 'far', 5.0, 5.0
              union all select 'county', 'lived_in', 5.01, 5.01 union all select 'wards', 'empty', 5.0, 5.0
              union all select 'own', cast(n as varchar), 0.9, 0.9 from range(10) as numbers (n)
          ) as areas
      - input: ref('int_listing_areas')
        format: sql
        rows: |
          select 'own' as layer, 'drawn' as city, cast(n as varchar) as area_id, n < 9 as is_inside
          from range(10) as numbers (n)
          union all select 'county', 'plain', 'lived_in', true
      - input: source('airbnb', 'listings')
        rows: [{city: plain, longitude: 5.01, latitude: 5.01}, {city: drawn, longitude: 0.9, latitude: 0.9}]
      - input: source('airbnb', 'neighbourhoods')
        format: csv
        rows: |
          partition_id,city,snapshot_date,neighbourhood,has_boundary,west,south,east,north
          1,drawn,2024-01-01,all,true,0,0,1,1
      - input: source('airbnb', 'boundary_edges')
        format: csv
        rows: |
          partition_id,snapshot_date,neighbourhood,from_longitude,from_latitude,to_longitude,to_latitude
          1,2024-01-01,all,0,0,0,1
          1,2024-01-01,all,1,0,0,1
    expect:
      format: sql
      rows: |
        select 'county' as layer, 'drawn' as city, 'within' as area_id
        union all select 'county', 'plain', 'lived_in'
        union all select 'wards', 'plain', 'empty'
        union all select 'own', 'drawn', cast(n as varchar) from range(10) as numbers (n)
