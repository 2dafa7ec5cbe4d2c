unit_tests:
  - name: the_air_index_at_its_boundaries
    description: The worse size decides, one size is enough, and a sensor with other size bands is left out.
    model: fact_concentration
    given:
      - {input: ref('int_unmarked_days'), rows: []}
      - input: source('sensors', 'concentration')
        format: csv
        rows: |
          is_comparable,pm2_5,pm10
          true,5,15
          true,5.1,15
          true,5,15.1
          true,15,45
          true,15.1,
          true,,45.1
          true,50,120
          true,50.1,1
          true,1,120.1
          true,90,195
          true,90.1,1
          true,1,195.1
          true,140,270
          true,140.1,1
          true,1,270.1
          true,,
          false,1,1
    expect:
      format: csv
      rows: |
        pm2_5,pm10,aqi_level,aqi_band
        5,15,1,good
        5.1,15,2,fair
        5,15.1,2,fair
        15,45,2,fair
        15.1,,3,moderate
        ,45.1,3,moderate
        50,120,3,moderate
        50.1,1,4,poor
        1,120.1,4,poor
        90,195,4,poor
        90.1,1,5,very poor
        1,195.1,5,very poor
        140,270,5,very poor
        140.1,1,6,extremely poor
        1,270.1,6,extremely poor
        ,,,

  - name: a_day_needs_18_complete_hours
    description: Both locations have 18 hours, but one of location 2's is incomplete.
    model: location_daily
    overrides:
      macros: {is_incremental: false}
    given:
      - {input: ref('int_unmarked_days'), rows: []}
      - input: ref('fact_concentration')
        format: sql
        rows: |
          with digits as (select 0 as n union all select 1 union all select 2),
          locations as (select 1 as id union all select 2)
          select
              id as sensor_id, id as location_key, cast('2024-06-01' as date) as local_date,
              9 * halves.n + 3 * thirds.n + digits.n as hour_utc,
              id = 1 or halves.n + thirds.n + digits.n > 0 as is_complete,
              16.0 as pm2_5, 16.0 as pm2_5_corrected, 20.0 as pm10, 20.0 as pm10_corrected,
              false as pm2_5_stuck, false as pm10_stuck, false as is_indoor, false as is_lower_bound
          from locations cross join digits cross join digits as thirds cross join digits as halves
          where halves.n < 2
    expect:
      format: csv
      rows: |
        location_key,pm2_5_hours,pm2_5,pm2_5_over_who
        1,18,16,true
        2,17,,

  - name: an_unmarked_day_takes_the_word_of_a_daily_file
    description: The last one before it, or else the first after it. With none, indoors is unknown.
    model: int_unmarked_days
    overrides:
      macros: {is_incremental: false}
    given:
      - {input: "source('bookkeeping', 'changes')", rows: []}
      - input: source('sensors', 'sightings')
        format: csv
        rows: |
          sensor_id,day,is_indoor
          1,2024-01-01,
          1,2024-01-02,true
          1,2024-01-03,
          1,2024-01-04,false
          1,2024-01-05,
          2,2024-01-01,
          3,2024-01-01,true
    expect:
      format: csv
      rows: |
        sensor_id,day,is_indoor
        1,2024-01-01,true
        1,2024-01-03,true
        1,2024-01-05,false
        2,2024-01-01,

  - name: a_year_needs_three_quarters_of_its_days
    description: Both years have 274 days, which is 75% of 365 but not of 366.
    model: int_annual_means
    given:
      - input: ref('city_daily')
        rows: []
      - input: ref('location_daily')
        format: sql
        rows: |
          with digits as (
              select 0 as n union all select 1 union all select 2 union all select 3
              union all select 4 union all select 5 union all select 6
          ),
          days as (select 49 * a.n + 7 * b.n + c.n as n from digits as a cross join digits as b cross join digits as c),
          years as (select cast('2023-01-01' as date) as first_day union all select cast('2024-01-01' as date))
          select
              1 as location_key, first_day + n as local_date, 6.0 as pm2_5, 6.0 as pm10,
              false as pm2_5_over_who, false as pm2_5_over_eu_2030,
              false as pm10_over_who, false as pm10_over_eu, false as pm10_over_eu_2030
          from years cross join days
          where n < 274
    expect:
      format: csv
      rows: |
        year,pm2_5_days,pm2_5_of_days_held,pm2_5,pm2_5_over_who
        2023,274,6,6,true
        2024,274,6,,
