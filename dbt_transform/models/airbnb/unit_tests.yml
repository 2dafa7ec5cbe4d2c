unit_tests:
  - name: a_dip_looks_partial_if_its_listings_come_back
    description: >-
      `churns` recovers with other listings, and `regulated` gets under half back. A dip of 6% counts only where nothing
      was carried over.
    model: dim_snapshot
    overrides: &first_build
      macros: {is_incremental: false}
    given:
      # An ephemeral input must be SQL, with every column that the model reads.
      - input: ref('int_snapshots')
        format: sql
        rows: |
          select
              city, cast(day as date) as snapshot_date, listings, setting as partial_by_setting,
              day = max(day) over (partition by city) as is_newest, cast(null as bigint) as short_term_nights,
              null as country_code, null as currency, null as price_basis, null as why_no_prices, null as calendar_prices,
              null as listings_form, null as calendar_nights, null as calendar_orphans, null as reviews,
              null as latitude, null as longitude, null as stay_nights, null as requires_license
          from (
              select 'twice' as city, '2024-01-01' as day, 100 as listings, cast(null as boolean) as setting
              union all select 'twice', '2024-04-01', 90, null
              union all select 'twice', '2024-07-01', 85, null
              union all select 'twice', '2024-10-01', 100, null
              union all select 'churns', '2024-01-01', 100, null
              union all select 'churns', '2024-04-01', 70, null
              union all select 'churns', '2024-07-01', 100, null
              union all select 'regulated', '2024-01-01', 100, null
              union all select 'regulated', '2024-04-01', 50, null
              union all select 'regulated', '2024-07-01', 74, null
              union all select 'winter', '2024-01-01', 100, null
              union all select 'winter', '2024-04-01', 94, null
              union all select 'winter', '2024-07-01', 100, null
              union all select 'none_carried', '2024-01-01', 100, null
              union all select 'none_carried', '2024-04-01', 94, null
              union all select 'none_carried', '2024-07-01', 100, null
          ) as snapshots
      - input: source('airbnb', 'listings')
        format: sql
        rows: |
          with digits as (
              select 0 as n union all select 1 union all select 2 union all select 3 union all select 4
              union all select 5 union all select 6 union all select 7 union all select 8 union all select 9
          )
          select
              city, cast(day as date) as snapshot_date, ids.listing_id,
              case when carries_over then 'previous scrape' when not carries_over then 'city scrape' end as scrape_source
          from (
              select 'twice' as city, '2024-01-01' as day, 1 as first_id, 100 as last_id, true as carries_over
              union all select 'twice', '2024-04-01', 1, 90, true
              union all select 'twice', '2024-07-01', 16, 100, null
              union all select 'twice', '2024-10-01', 1, 100, true
              union all select 'churns', '2024-01-01', 1, 100, true
              union all select 'churns', '2024-04-01', 31, 100, false
              union all select 'churns', '2024-07-01', 31, 130, true
              union all select 'regulated', '2024-01-01', 1, 100, true
              union all select 'regulated', '2024-04-01', 1, 50, true
              union all select 'regulated', '2024-07-01', 1, 74, true
              union all select 'winter', '2024-01-01', 1, 100, true
              union all select 'winter', '2024-04-01', 1, 94, true
              union all select 'winter', '2024-07-01', 1, 100, true
              union all select 'none_carried', '2024-01-01', 1, 100, true
              union all select 'none_carried', '2024-04-01', 1, 94, false
              union all select 'none_carried', '2024-07-01', 1, 100, true
          ) as snapshots
          inner join (
              select 100 * hundreds.n + 10 * tens.n + ones.n as listing_id
              from digits as hundreds cross join digits as tens cross join digits as ones
          ) as ids on ids.listing_id between first_id and last_id
      - input: ref('int_listing_sightings')
        rows: []
    expect:
      format: csv
      rows: |
        city,snapshot_date,partial_reason,is_current
        twice,2024-01-01,,false
        twice,2024-04-01,listings came back,false
        twice,2024-07-01,listings came back,false
        twice,2024-10-01,,true
        churns,2024-01-01,,false
        churns,2024-04-01,,false
        churns,2024-07-01,,true
        regulated,2024-01-01,,false
        regulated,2024-04-01,,false
        regulated,2024-07-01,,true
        winter,2024-01-01,,false
        winter,2024-04-01,,false
        winter,2024-07-01,,true
        none_carried,2024-01-01,,false
        none_carried,2024-04-01,listings came back,false
        none_carried,2024-07-01,,true

  - name: the_newest_snapshot_is_judged_by_its_source_column_or_by_the_settings
    description: >-
      A fall of any size is real if the scrape carried listings over, never did, or does not say.
    model: dim_snapshot
    overrides: *first_build
    given:
      - input: ref('int_snapshots')
        format: sql
        rows: |
          select
              city, cast(day as date) as snapshot_date, listings, setting as partial_by_setting,
              day = max(day) over (partition by city) as is_newest, cast(null as bigint) as short_term_nights,
              null as country_code, null as currency, null as price_basis, null as why_no_prices, null as calendar_prices,
              null as listings_form, null as calendar_nights, null as calendar_orphans, null as reviews,
              null as latitude, null as longitude, null as stay_nights, null as requires_license
          from (
              select 'stopped' as city, '2024-01-01' as day, 100 as listings, cast(null as boolean) as setting
              union all select 'stopped', '2024-04-01', 95, null
              union all select 'regulated', '2024-01-01', 100, null
              union all select 'regulated', '2024-04-01', 50, null
              union all select 'never_did', '2024-01-01', 100, null
              union all select 'never_did', '2024-04-01', 50, null
              union all select 'no_column', '2024-01-01', 100, null
              union all select 'no_column', '2024-04-01', 50, null
              union all select 'set_whole', '2024-01-01', 100, null
              union all select 'set_whole', '2024-04-01', 50, false
              union all select 'set_partial', '2024-01-01', 100, null
              union all select 'set_partial', '2024-04-01', 100, true
          ) as snapshots
      - input: source('airbnb', 'listings')
        format: sql
        rows: |
          with digits as (
              select 0 as n union all select 1 union all select 2 union all select 3 union all select 4
              union all select 5 union all select 6 union all select 7 union all select 8 union all select 9
          )
          select
              city, cast(day as date) as snapshot_date, ids.listing_id,
              case when carries_over then 'previous scrape' when not carries_over then 'city scrape' end as scrape_source
          from (
              select 'stopped' as city, '2024-01-01' as day, 1 as first_id, 100 as last_id, true as carries_over
              union all select 'stopped', '2024-04-01', 1, 95, false
              union all select 'regulated', '2024-01-01', 1, 100, true
              union all select 'regulated', '2024-04-01', 1, 50, true
              union all select 'never_did', '2024-01-01', 1, 100, false
              union all select 'never_did', '2024-04-01', 1, 50, false
              union all select 'no_column', '2024-01-01', 1, 100, null
              union all select 'no_column', '2024-04-01', 1, 50, null
              union all select 'set_whole', '2024-01-01', 1, 100, true
              union all select 'set_whole', '2024-04-01', 1, 50, false
              union all select 'set_partial', '2024-01-01', 1, 100, true
              union all select 'set_partial', '2024-04-01', 1, 100, true
          ) as snapshots
          inner join (
              select 100 * hundreds.n + 10 * tens.n + ones.n as listing_id
              from digits as hundreds cross join digits as tens cross join digits as ones
          ) as ids on ids.listing_id between first_id and last_id
      - input: ref('int_listing_sightings')
        rows: []
    expect:
      format: csv
      rows: |
        city,snapshot_date,partial_reason,is_current
        stopped,2024-01-01,,true
        stopped,2024-04-01,nothing carried over,true
        regulated,2024-01-01,,false
        regulated,2024-04-01,,true
        never_did,2024-01-01,,false
        never_did,2024-04-01,,true
        no_column,2024-01-01,,false
        no_column,2024-04-01,,true
        set_whole,2024-01-01,,false
        set_whole,2024-04-01,,true
        set_partial,2024-01-01,,true
        set_partial,2024-04-01,setting,true

  - name: only_a_complete_snapshot_closes_a_missing_listing
    description: Listing 1 misses a partial snapshot, and listing 2 a complete one.
    model: dim_listing_history
    overrides: *first_build
    given:
      - input: ref('dim_snapshot')
        format: csv
        rows: |
          city,snapshot_date,looks_partial
          a,2024-01-01,false
          a,2024-02-01,true
          a,2024-03-01,false
          a,2024-04-01,false
      - input: ref('int_listings')
        format: sql
        rows: |
          select
              'a' as city, listing_id, cast(day as date) as snapshot_date, 'x' as name, 7 as host_id,
              'x' as neighbourhood, 'x' as room_type, 1 as sound_price, 1 as published_price, 'USD' as currency,
              1 as minimum_nights, 'x' as license
          from (
              select 1 as listing_id, '2024-01-01' as day
              union all select 1, '2024-03-01' union all select 1, '2024-04-01'
              union all select 2, '2024-01-01' union all select 2, '2024-04-01'
          ) as sightings
    expect:
      format: csv
      rows: |
        listing_id,valid_from,valid_to
        1,2024-01-01,9999-12-31
        2,2024-01-01,2024-03-01
        2,2024-04-01,9999-12-31

  - name: a_price_is_matched_on_one_basis_up_to_fourfold
    model: int_sent_steps
    overrides: *first_build
    given:
      - input: ref('int_snapshot_pairs')
        format: sql
        rows: |
          select
              'a' as city, cast('2024-02-01' as date) as snapshot_date, cast('2024-01-01' as date) as compared_with,
              cast('2024-01-01' as date) as priced_before, 30 as short_term_nights, 30 as short_let_under_nights,
              false as requires_license, 'x' as steps_stamp
      - input: ref('dim_listing_ever')
        format: csv
        rows: |
          city,listing_id
          a,1
          a,2
          a,3
          a,4
      - input: ref('fact_listing_snapshot')
        format: csv
        rows: |
          city,listing_id,snapshot_date,price,price_basis,currency,price_is_outlier
          a,1,2024-01-01,100,list,USD,false
          a,1,2024-02-01,400,list,USD,false
          a,2,2024-01-01,100,list,USD,false
          a,2,2024-02-01,401,list,USD,false
          a,3,2024-01-01,100,quote,USD,false
          a,3,2024-02-01,110,list,USD,false
          a,4,2024-01-01,100,list,EUR,false
          a,4,2024-02-01,120,list,USD,false
    expect:
      format: csv
      rows: |
        price,log_price_change
        400,1.3862943611198906
        401,
        110,
        120,

  - name: an_absurd_price_is_never_matched_and_earns_nothing
    description: The price of listing 1 is absurd now, and that of listing 2 was before.
    model: int_listing_steps
    given:
      - input: ref('int_sent_steps')
        format: csv
        rows: |
          city,snapshot_date,priced_before,listing_id,price,estimated_nights,log_price_change
          a,2024-02-01,2024-01-01,1,900,10,1
          a,2024-02-01,2024-01-01,2,300,10,-1
          a,2024-02-01,2024-01-01,3,100,10,0.5
      - input: ref('int_price_checks')
        rows: [{city: a, snapshot_date: 2024-02-01, listing_id: 1}, {city: a, snapshot_date: 2024-01-01, listing_id: 2}]
    expect:
      format: csv
      rows: |
        listing_id,price,estimated_revenue,log_price_change
        1,,,
        2,300,3000,
        3,100,1000,0.5

  - name: a_market_has_the_mean_change_of_its_matched_listings
    model: int_markets
    overrides: *first_build
    given:
      - input: ref('int_snapshot_pairs')
        rows: [{city: a, snapshot_date: 2024-02-01}]
      - input: ref('int_listing_steps')
        format: csv
        rows: |
          city,neighbourhood,step,snapshot_date,price,log_price_change
          a,north,stayed,2024-02-01,100,0.5
          a,north,stayed,2024-02-01,100,1
          a,north,arrived,2024-02-01,100,
          a,south,stayed,2024-02-01,100,0
    expect:
      format: csv
      rows: |
        neighbourhood,matched_listings,log_price_change
        ,3,0.5
        north,2,0.75
        south,1,0

  - name: the_price_index_chains_geometric_means_and_restarts_under_five_matches
    description: Prices double by February and rise by a tenth by April. March has none, and May has four matches.
    model: neighbourhood_market
    overrides: *first_build
    given:
      - input: ref('int_markets')
        format: csv
        rows: |
          city,is_whole_city,area,snapshot_date,priced_listings,matched_listings,log_price_change
          a,false,north,2024-01-01,5,0,
          a,false,north,2024-02-01,5,5,0.693147
          a,false,north,2024-03-01,0,0,
          a,false,north,2024-04-01,5,5,0.095310
          a,false,north,2024-05-01,5,4,0.5
          a,false,south,2024-04-01,1,1,0.095310
    expect:
      format: csv
      rows: |
        snapshot_date,price_index,price_index_since
        2024-01-01,100,2024-01-01
        2024-02-01,200,2024-01-01
        2024-03-01,,
        2024-04-01,220,2024-01-01
        2024-05-01,100,2024-05-01
        2024-04-01,100,2024-04-01

  - name: a_price_is_an_outlier_against_its_own_history
    description: Listing 1 jumps for one snapshot. Listing 2 is always dear, 3 was once too cheap, and 4 is large.
    model: int_price_checks
    overrides: *first_build
    given:
      - input: source('airbnb', 'listings')
        format: csv
        rows: |
          city,listing_id,snapshot_date,price,price_multiple,size_factor,price_is_outlier
          a,1,2024-01-01,100,1,1,false
          a,1,2024-02-01,600,6,1,false
          a,2,2024-01-01,900,9,1,false
          a,2,2024-02-01,900,9,1,false
          a,3,2024-01-01,10,0.1,1,false
          a,3,2024-02-01,100,1,1,false
          a,4,2024-01-01,100,1,2,false
          a,4,2024-02-01,600,6,2,false
          a,5,2024-01-01,3000,30,1,true
          a,5,2024-02-01,,,,
    expect:
      format: csv
      rows: |
        listing_id,snapshot_date,most_for_a_night
        1,2024-02-01,500
        5,2024-01-01,

  - name: each_listing_takes_one_step_and_a_move_takes_two
    description: >-
      Listing 1 moves south, 2 stays, 3 leaves and 4 arrives. Only 1 takes short stays. Text without a number is no
      licence.
    model: int_sent_steps
    overrides: *first_build
    given:
      - input: ref('int_snapshot_pairs')
        format: sql
        rows: |
          select
              'a' as city, cast('2024-02-01' as date) as snapshot_date, cast('2024-01-01' as date) as compared_with,
              cast(null as date) as priced_before, 28 as short_term_nights, 28 as short_let_under_nights,
              true as requires_license, 'x' as steps_stamp
      - input: ref('dim_listing_ever')
        format: csv
        rows: |
          city,listing_id,first_seen
          a,1,2024-01-01
          a,2,2024-01-01
          a,4,2024-02-01
      - input: ref('fact_listing_snapshot')
        format: csv
        rows: |
          city,listing_id,snapshot_date,neighbourhood,room_type,minimum_nights,license_status
          a,1,2024-01-01,north,,,
          a,2,2024-01-01,north,,,
          a,3,2024-01-01,north,,,
          a,1,2024-02-01,south,Entire home/apt,27,no_number
          a,2,2024-02-01,north,Entire home/apt,28,blank
          a,4,2024-02-01,north,Private room,1,given
    expect:
      format: csv
      rows: |
        neighbourhood,step,is_short_let_home,is_unlicensed
        south,moved_in,true,true
        north,moved_out,,
        north,stayed,false,false
        north,left,,
        north,arrived,false,false

  - name: turnover_adds_up_and_busy_short_lets_are_counted_apart
    model: int_markets
    overrides: *first_build
    given:
      - input: ref('int_snapshot_pairs')
        format: sql
        rows: |
          select
              'a' as city, cast('2024-02-01' as date) as snapshot_date, false as looks_partial, 'USD' as currency,
              'list' as price_basis, cast('2024-01-01' as date) as compared_with, 28 as short_let_under_nights,
              'x' as stamp
      - input: ref('int_listing_steps')
        format: csv
        rows: |
          city,snapshot_date,neighbourhood,step,room_type,is_short_let_home,estimated_nights
          a,2024-02-01,south,moved_in,Entire home/apt,true,91
          a,2024-02-01,north,moved_out,,,
          a,2024-02-01,north,stayed,Entire home/apt,false,255
          a,2024-02-01,north,left,,,
          a,2024-02-01,north,arrived,Entire home/apt,true,90
    expect:
      format: csv
      rows: |
        neighbourhood,listings_before,listings_arrived,listings_left,listings,short_let_homes_over_90_nights,entire_homes_over_90_nights
        ,3,1,1,3,1,2
        north,3,1,2,2,0,1
        south,0,1,0,1,1,1

  - name: a_commercial_home_is_a_short_let_that_is_busy_or_one_of_several
    description: Without an estimate of nights, as in city b, there is no count.
    model: int_markets
    overrides: *first_build
    given:
      - input: ref('int_snapshot_pairs')
        format: sql
        rows: |
          select
              cities.city, cast('2024-02-01' as date) as snapshot_date, false as looks_partial, 'USD' as currency,
              'list' as price_basis, cast(null as date) as compared_with, 28 as short_let_under_nights,
              'x' as stamp
          from (select 'a' as city union all select 'b' as city) as cities
      - input: ref('int_listing_steps')
        format: csv
        rows: |
          city,snapshot_date,neighbourhood,step,is_short_let_home,estimated_nights,host_entire_homes
          a,2024-02-01,busy,arrived,true,91,1
          a,2024-02-01,one of two,arrived,true,0,2
          a,2024-02-01,shared,arrived,true,90,1
          a,2024-02-01,monthly,arrived,false,255,2
          b,2024-02-01,unknown,arrived,true,,2
    expect:
      format: csv
      rows: |
        city,neighbourhood,commercial_homes
        a,,2
        a,busy,1
        a,one of two,1
        a,shared,0
        a,monthly,0
        b,,
        b,unknown,

  - name: a_listing_that_a_partial_scrape_missed_keeps_no_price_of_an_older_basis
    model: dim_listing
    given:
      - input: ref('dim_snapshot')
        format: csv
        rows: |
          city,snapshot_date,price_basis,currency
          a,2025-12-01,list,USD
          a,2026-03-01,quote,USD
      - input: ref('dim_listing_ever')
        format: csv
        rows: |
          city,listing_id,is_current,price,price_basis,currency
          a,1,true,100,quote,USD
          a,2,true,100,list,USD
          a,3,false,100,list,USD
    expect:
      format: csv
      rows: |
        listing_id,price
        1,100
        2,

  - name: a_month_of_reviews_is_complete_once_a_whole_snapshot_follows_it
    model: review_activity
    overrides: *first_build
    given:
      - input: ref('dim_snapshot')
        format: csv
        rows: |
          city,snapshot_date,reviews,looks_partial
          a,2024-02-15,2,false
          a,2024-04-15,3,true
          a,2024-05-15,,false
      - input: ref('dim_listing_ever')
        rows: []
      - input: ref('int_sent_steps')
        rows: []
      - input: ref('int_review_sightings')
        format: csv
        rows: |
          city,date_time
          a,2024-01-31
          a,2024-02-01
          a,2024-03-01
    expect:
      format: csv
      rows: |
        month,is_complete
        2024-01-01,true
        2024-02-01,false
        2024-03-01,false
