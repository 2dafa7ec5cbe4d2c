models:
  - name: int_snapshots
    description: "Snapshots with their city's rules."

  - name: int_listings
    description: "Listings with their snapshot's currency and basis."

  - name: int_calendar
    description: Nights, with prices sorted by what the calendar can support.

  - name: int_reviews
    description: Each review as last seen.

  - name: int_city_hosts
    description: One row per city and host, as last seen there.
    config:
      meta:
        partition_expr: {city: city}

  - name: int_review_sightings
    description: One row per city and review, with the first and last snapshot that held it.
    config:
      meta:
        partition_expr: {city: city}
    data_tests:
      - grain:
          name: int_review_sightings_grain
          arguments: {columns: [city, review_id], scope: changed_cities}

  - name: int_snapshot_pairs
    description: Each snapshot with the earlier ones that it is compared with.

  - name: int_listing_steps
    description: >-
      One row per listing and snapshot, and one more where it has just left, with what the marts count.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
