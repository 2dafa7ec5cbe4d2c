unit_tests:
  - name: a_dip_looks_partial_unless_it_lasts
    description: Under 70% of the listings before is partial if they come back, or if no later snapshot says.
    model: dim_snapshot
    given:
      # An ephemeral input must be SQL, with every column that the model reads.
      - input: ref('int_snapshots')
        format: sql
        rows: |
          select
              city, cast(day as date) as snapshot_date, listings,
              null as is_newest, null as country_code, null as currency, null as price_basis, null as calendar_prices,
              null as listings_form, null as calendar_nights, null as calendar_orphans, null as reviews,
              null as latitude, null as longitude, null as stay_nights, null as short_term_nights,
              null as requires_license
          from (
              select 'recovers' as city, '2024-01-01' as day, 100 as listings
              union all select 'recovers', '2024-02-01', 69
              union all select 'recovers', '2024-03-01', 100
              union all select 'at_70_percent', '2024-01-01', 100
              union all select 'at_70_percent', '2024-02-01', 70
              union all select 'lasts', '2024-01-01', 100
              union all select 'lasts', '2024-02-01', 50
              union all select 'lasts', '2024-03-01', 50
              union all select 'unconfirmed', '2024-01-01', 100
              union all select 'unconfirmed', '2024-02-01', 50
              union all select 'after_401_days', '2023-01-01', 100
              union all select 'after_401_days', '2024-02-06', 50
          ) as snapshots
    expect:
      format: csv
      rows: |
        city,snapshot_date,looks_partial
        recovers,2024-01-01,false
        recovers,2024-02-01,true
        recovers,2024-03-01,false
        at_70_percent,2024-01-01,false
        at_70_percent,2024-02-01,false
        lasts,2024-01-01,false
        lasts,2024-02-01,false
        lasts,2024-03-01,false
        unconfirmed,2024-01-01,false
        unconfirmed,2024-02-01,true
        after_401_days,2023-01-01,false
        after_401_days,2024-02-06,false

  - name: only_a_complete_snapshot_closes_a_missing_listing
    description: Listing 1 misses a partial snapshot, and listing 2 a complete one.
    model: dim_listing_history
    overrides: &first_build
      macros: {is_incremental: false}
    given:
      - input: ref('dim_snapshot')
        format: csv
        rows: |
          city,snapshot_date,looks_partial
          a,2024-01-01,false
          a,2024-02-01,true
          a,2024-03-01,false
          a,2024-04-01,false
      - input: source('airbnb', 'listings')
        format: csv
        rows: |
          city,listing_id,snapshot_date
          a,1,2024-01-01
          a,1,2024-03-01
          a,1,2024-04-01
          a,2,2024-01-01
          a,2,2024-04-01
    expect:
      format: csv
      rows: |
        listing_id,valid_from,valid_to
        1,2024-01-01,9999-12-31
        2,2024-01-01,2024-03-01
        2,2024-04-01,9999-12-31

  - name: a_price_is_matched_on_one_basis_and_up_to_fourfold
    model: int_listing_steps
    overrides: *first_build
    given:
      - input: ref('int_snapshot_pairs')
        format: sql
        rows: |
          select
              'a' as city, cast('2024-02-01' as date) as snapshot_date, cast('2024-01-01' as date) as compared_with,
              cast('2024-01-01' as date) as priced_before, 30 as short_term_nights, false as requires_license
      - input: ref('fact_listing_snapshot')
        format: csv
        rows: |
          city,listing_id,snapshot_date,price,price_basis,currency
          a,1,2024-01-01,100,list,USD
          a,1,2024-02-01,400,list,USD
          a,2,2024-01-01,100,list,USD
          a,2,2024-02-01,401,list,USD
          a,3,2024-01-01,100,quote,USD
          a,3,2024-02-01,110,list,USD
          a,4,2024-01-01,100,list,EUR
          a,4,2024-02-01,120,list,USD
    expect:
      format: csv
      rows: |
        price,log_price_change
        400,1.3862943611198906
        401,
        110,
        120,

  - name: the_price_index_chains_geometric_means_and_restarts_under_five_matches
    description: In February the changes are ×2, ×2, ×2, ×4 and ×1, whose geometric mean is 2. April has four matches.
    model: int_markets
    overrides: *first_build
    given:
      - input: ref('int_snapshot_pairs')
        format: sql
        rows: |
          select
              'a' as city, cast(day as date) as snapshot_date, false as looks_partial, 'USD' as currency,
              'list' as price_basis, cast(null as date) as compared_with
          from (
              select '2024-01-01' as day union all select '2024-02-01'
              union all select '2024-03-01' union all select '2024-04-01'
          ) as days
      - input: ref('int_listing_steps')
        format: csv
        rows: |
          city,neighbourhood,step,snapshot_date,price,log_price_change
          a,north,stayed,2024-01-01,100,
          a,north,stayed,2024-02-01,100,0.693147
          a,north,stayed,2024-02-01,100,0.693147
          a,north,stayed,2024-02-01,100,0.693147
          a,north,stayed,2024-02-01,100,1.386294
          a,north,stayed,2024-02-01,100,0
          a,north,stayed,2024-03-01,100,0.095310
          a,north,stayed,2024-03-01,100,0.095310
          a,north,stayed,2024-03-01,100,0.095310
          a,north,stayed,2024-03-01,100,0.095310
          a,south,stayed,2024-03-01,100,0.095310
          a,north,stayed,2024-04-01,100,0.5
          a,north,stayed,2024-04-01,100,0.5
          a,north,stayed,2024-04-01,100,0.5
          a,north,stayed,2024-04-01,100,0.5
    expect:
      format: csv
      rows: |
        neighbourhood,snapshot_date,matched_listings,price_index,price_index_since
        ,2024-01-01,0,100,2024-01-01
        ,2024-02-01,5,200,2024-01-01
        ,2024-03-01,5,220,2024-01-01
        ,2024-04-01,4,100,2024-04-01
        north,2024-01-01,0,100,2024-01-01
        north,2024-02-01,5,200,2024-01-01
        north,2024-03-01,4,100,2024-03-01
        north,2024-04-01,4,100,2024-04-01
        south,2024-03-01,1,100,2024-03-01
