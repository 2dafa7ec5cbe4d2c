unit_tests:
  - name: a_monitors_hour_needs_one_value
    description: One size is enough, and a negative value counts.
    model: fact_monitor_hour
    given:
      - input: source('monitors', 'hours')
        format: csv
        rows: |
          monitor_id,pm2_5_ugm3,pm10_ugm3
          a,-1.5,
          b,,7
          c,,
    expect:
      format: csv
      rows: |
        monitor_id,pm2_5,pm10
        a,-1.5,
        b,,7
