snapshots:
  - name: dim_bookings
    description: "One row per version of a booking, by `created_at`."
    data_tests:
      - grain:
          name: dim_bookings_grain
          arguments: {columns: [booking_id, dbt_valid_to], scope: delivered_bookings}
    columns:
      - {name: booking_id, description: '{{ doc("booking_id") }}'}
      - name: listing_id
        description: "The operator's id of the listing."
      - {name: booking_date, description: '{{ doc("booking_date") }}'}
      - {name: nights_booked, description: '{{ doc("nights_booked") }}'}
      - {name: booking_amount, description: '{{ doc("booking_amount") }}'}
      - name: total_amount
        description: "Nights × amount, or the amount itself after `--amount-is total`. Without fees."
      - {name: cleaning_fee, description: '{{ doc("cleaning_fee") }}'}
      - {name: service_fee, description: '{{ doc("service_fee") }}'}
      - name: booking_status
        description: In lower case.
      - name: is_cancelled
        description: "Whether the status is `cancelled` or `canceled`."
      - {name: created_at, description: '{{ doc("created_at") }}'}
      - name: dbt_scd_id
        description: Names the version.
      - name: dbt_updated_at
        description: "The same as `created_at`."
      - name: dbt_valid_from
        description: When the version began.
      - name: dbt_valid_to
        description: When the next began; 9999-12-31 while current.

  - name: dim_hosts
    description: "One row per version of a host, by `created_at`."
    data_tests:
      - grain:
          name: dim_hosts_grain
          arguments: {columns: [host_id, dbt_valid_to], scope: delivered_hosts}
    columns:
      - name: host_id
        description: "The operator's id of the host."
      - name: host_name
        description: With underscores for spaces.
      - name: original_host_name
        description: As delivered.
      - {name: host_since, description: '{{ doc("host_since") }}'}
      - {name: is_superhost, description: '{{ doc("is_superhost") }}'}
      - {name: response_rate, description: '{{ doc("response_rate") }}'}
      - name: response_rate_quality
        description: Over 95 VERY GOOD, over 80 GOOD, over 60 FAIR, else POOR; null without a rate.
      - {name: created_at, description: '{{ doc("created_at") }}'}
      - name: dbt_scd_id
        description: Names the version.
      - name: dbt_updated_at
        description: "The same as `created_at`."
      - name: dbt_valid_from
        description: When the version began.
      - name: dbt_valid_to
        description: When the next began; 9999-12-31 while current.

  - name: dim_listings
    description: "One row per version of a listing, by `created_at`."
    data_tests:
      - grain:
          name: dim_listings_grain
          arguments: {columns: [listing_id, dbt_valid_to], scope: delivered_listings}
    columns:
      - name: listing_id
        description: "The operator's id of the listing."
      - name: host_id
        description: "The operator's id of the host."
      - name: property_type
        description: As delivered.
      - name: room_type
        description: As delivered.
      - name: city
        description: As delivered.
      - name: country
        description: As delivered.
      - {name: accommodates, description: '{{ doc("accommodates") }}'}
      - {name: bedrooms, description: '{{ doc("bedrooms") }}'}
      - name: bathrooms
        description: Bathrooms; a half counts as 0.5.
      - {name: price_per_night, description: '{{ doc("price_per_night") }}'}
      - name: price_per_night_tag
        description: Under 100 low, under 200 medium, else high; null without a price.
      - {name: created_at, description: '{{ doc("created_at") }}'}
      - name: dbt_scd_id
        description: Names the version.
      - name: dbt_updated_at
        description: "The same as `created_at`."
      - name: dbt_valid_from
        description: When the version began.
      - name: dbt_valid_to
        description: When the next began; 9999-12-31 while current.
