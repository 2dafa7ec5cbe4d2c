# A column that several models have is described once, at its `&anchor`, and reused as `*anchor`.
models:
  - name: staging_bookings
    description: Every delivered row of bookings.
    columns:
      - &booking_id {name: booking_id, data_type: varchar, description: '{{ doc("booking_id") }}'}
      - &listing_id {name: listing_id, data_type: bigint, description: The operator's id of the listing.}
      - &booking_date {name: booking_date, data_type: date, description: '{{ doc("booking_date") }}'}
      - &nights_booked {name: nights_booked, data_type: bigint, description: '{{ doc("nights_booked") }}'}
      - &booking_amount {name: booking_amount, data_type: "decimal(18, 2)", description: '{{ doc("booking_amount") }}'}
      - &cleaning_fee {name: cleaning_fee, data_type: "decimal(18, 2)", description: '{{ doc("cleaning_fee") }}'}
      - &service_fee {name: service_fee, data_type: "decimal(18, 2)", description: '{{ doc("service_fee") }}'}
      - &booking_status {name: booking_status, data_type: varchar, description: '{{ doc("booking_status") }}'}
      - &created_at {name: created_at, data_type: timestamp, description: '{{ doc("created_at") }}'}
      - &delivery {name: delivery, data_type: bigint, description: '{{ doc("delivery") }}'}

  - name: staging_hosts
    description: Every delivered row of hosts.
    columns:
      - &host_id {name: host_id, data_type: bigint, description: The operator's id of the host.}
      - &host_name {name: host_name, data_type: varchar, description: As delivered.}
      - &host_since {name: host_since, data_type: date, description: '{{ doc("host_since") }}'}
      - &is_superhost {name: is_superhost, data_type: boolean, description: '{{ doc("is_superhost") }}'}
      - &response_rate {name: response_rate, data_type: double precision, description: '{{ doc("response_rate") }}'}
      - *created_at
      - *delivery

  - name: staging_listings
    description: Every delivered row of listings.
    columns:
      - *listing_id
      - *host_id
      - &property_type {name: property_type, data_type: varchar, description: As delivered.}
      - &room_type {name: room_type, data_type: varchar, description: As delivered.}
      - &city {name: city, data_type: varchar, description: As delivered.}
      - &country {name: country, data_type: varchar, description: As delivered.}
      - &accommodates {name: accommodates, data_type: bigint, description: '{{ doc("accommodates") }}'}
      - &bedrooms {name: bedrooms, data_type: bigint, description: '{{ doc("bedrooms") }}'}
      - &bathrooms {name: bathrooms, data_type: double precision, description: Bathrooms; a half counts as 0.5.}
      - &price_per_night
        name: price_per_night
        data_type: decimal(18, 2)
        description: '{{ doc("price_per_night") }}'
      - *created_at
      - *delivery

  - name: bronze_bookings
    description: One row per distinct version of a booking, untransformed.
    columns:
      - *booking_id
      - *listing_id
      - *booking_date
      - *nights_booked
      - *booking_amount
      - *cleaning_fee
      - *service_fee
      - *booking_status
      - *created_at
      - &arrival
        name: arrival
        data_type: bigint
        description: Orders versions by their last delivery, then by their row in it.

  - name: bronze_hosts
    description: One row per distinct version of a host, untransformed.
    columns:
      - *host_id
      - *host_name
      - *host_since
      - *is_superhost
      - *response_rate
      - *created_at
      - *arrival

  - name: bronze_listings
    description: One row per distinct version of a listing, untransformed.
    columns:
      - *listing_id
      - *host_id
      - *property_type
      - *room_type
      - *city
      - *country
      - *accommodates
      - *bedrooms
      - *bathrooms
      - *price_per_night
      - *created_at
      - *arrival

  - name: int_booking_versions
    description: One row per distinct version of a booking, cleaned. Silver and the history both read it.
    columns:
      - *booking_id
      - *listing_id
      - *booking_date
      - *nights_booked
      - *booking_amount
      - &total_amount
        name: total_amount
        data_type: decimal(18, 2)
        description: Nights × amount, or the amount itself after `--amount-is total`. Without fees.
      - *cleaning_fee
      - *service_fee
      - &cleaned_booking_status {name: booking_status, data_type: varchar, description: In lower case.}
      - &is_cancelled
        name: is_cancelled
        data_type: boolean
        description: Whether the status is `cancelled` or `canceled`.
      - *created_at
      - *arrival

  - name: int_host_versions
    description: One row per distinct version of a host, cleaned. Silver and the history both read it.
    columns:
      - *host_id
      - &cleaned_host_name {name: host_name, data_type: varchar, description: With underscores for spaces.}
      - &original_host_name {name: original_host_name, data_type: varchar, description: As delivered.}
      - *host_since
      - *is_superhost
      - *response_rate
      - &response_rate_quality
        name: response_rate_quality
        data_type: varchar
        description: Over 95 VERY GOOD, over 80 GOOD, over 60 FAIR, else POOR; null without a rate.
      - *created_at
      - *arrival

  - name: int_listing_versions
    description: One row per distinct version of a listing, cleaned. Silver and the history both read it.
    columns:
      - *listing_id
      - *host_id
      - *property_type
      - *room_type
      - *city
      - *country
      - *accommodates
      - *bedrooms
      - *bathrooms
      - *price_per_night
      - &price_per_night_tag
        name: price_per_night_tag
        data_type: varchar
        description: Under 100 low, under 200 medium, else high; null without a price.
      - *created_at
      - *arrival

  - name: silver_bookings
    description: One row per booking, as it is now.
    columns:
      - *booking_id
      - *listing_id
      - *booking_date
      - *nights_booked
      - *booking_amount
      - *total_amount
      - *cleaning_fee
      - *service_fee
      - *cleaned_booking_status
      - *is_cancelled
      - *created_at

  - name: silver_hosts
    description: One row per host, as it is now.
    data_tests:
      - grain:
          name: silver_hosts_grain
          description: Each host has one row.
          arguments: {columns: [host_id], scope: delivered_hosts}
    columns:
      - *host_id
      - *cleaned_host_name
      - *original_host_name
      - *host_since
      - *is_superhost
      - *response_rate
      - *response_rate_quality
      - *created_at

  - name: silver_listings
    description: One row per listing, as it is now.
    data_tests:
      - grain:
          name: silver_listings_grain
          description: Each listing has one row.
          arguments: {columns: [listing_id], scope: delivered_listings}
    columns:
      - *listing_id
      - *host_id
      - *property_type
      - *room_type
      - *city
      - *country
      - *accommodates
      - *bedrooms
      - *bathrooms
      - *price_per_night
      - *price_per_night_tag
      - *created_at

  - name: obt
    description: One row per booking, with its listing and host as they are now.
    data_tests:
      - grain:
          name: obt_grain
          description: Each booking has one row.
          arguments: {columns: [booking_id], scope: delivered_bookings}
    columns:
      - *booking_id
      - *listing_id
      - *booking_date
      - *nights_booked
      - *booking_amount
      - *total_amount
      - *cleaning_fee
      - *service_fee
      - *cleaned_booking_status
      - *is_cancelled
      - *created_at
      - *host_id
      - *property_type
      - *room_type
      - *city
      - *country
      - *accommodates
      - *bedrooms
      - *bathrooms
      - *price_per_night
      - *price_per_night_tag
      - {name: listing_created_at, data_type: timestamp, description: When the listing's current version was made.}
      - *cleaned_host_name
      - *original_host_name
      - *host_since
      - *is_superhost
      - *response_rate
      - *response_rate_quality
      - {name: host_created_at, data_type: timestamp, description: When the host's current version was made.}

  - name: fact
    description: One row per booking, with its listing and host as they were at the start of the booking date, in UTC.
    data_tests:
      - grain:
          name: fact_grain
          description: Each booking has one row.
          arguments: {columns: [booking_id], scope: delivered_bookings}
      - refers:
          name: fact_has_listing
          description: Each booking's listing has been delivered. Only a warning, since it may come in a later delivery.
          arguments: {to: ref('silver_listings'), columns: [listing_id]}
          config: {severity: warn}
    columns:
      - *booking_id
      - *listing_id
      - {name: host_id, data_type: bigint, description: The listing's host on that date.}
      - *booking_date
      - *cleaned_booking_status
      - *is_cancelled
      - *nights_booked
      - {name: total_amount, data_type: "decimal(18, 2)", description: As in `obt`.}
      - *cleaning_fee
      - *service_fee
      - {name: price_per_night, data_type: "decimal(18, 2)", description: The listing's price on that date.}
      - {name: is_superhost, data_type: boolean, description: Whether the host was one on that date.}
      - name: listing_valid_from
        data_type: timestamp
        description: With `listing_id`, the row of `dim_listings` that applies.
      - name: host_valid_from
        data_type: timestamp
        description: With `host_id`, the row of `dim_hosts` that applies.
      - name: listing_is_assumed
        data_type: boolean
        description: The booking is older than the listing's first version, which was used.
      - name: host_is_assumed
        data_type: boolean
        description: The booking is older than the host's first version, which was used.

  - name: bookings
    description: "`obt` narrowed to one row per booking."

  - name: hosts
    description: "`obt` narrowed to one row per host."

  - name: listings
    description: "`obt` narrowed to one row per listing."

  - name: revenue_by_month
    description: One row per month of booking.
    data_tests:
      - adds_up:
          name: revenue_by_month_adds_up
          description: Each booking is counted under exactly one month.
          arguments: {column: bookings, to: ref('silver_bookings')}
    columns:
      - {name: month, data_type: date, description: Its first day.}
      - &bookings {name: bookings, data_type: bigint, description: "Bookings, cancelled ones included."}
      - &cancelled {name: cancelled, data_type: bigint, description: Cancelled bookings.}
      - &cancellation_rate {name: cancellation_rate, data_type: "decimal(18, 4)", description: "Their share, 0 to 1."}
      - &nights {name: nights, data_type: bigint, description: Nights of the bookings that stand.}
      - &revenue {name: revenue, data_type: "decimal(18, 2)", description: "`total_amount` of the bookings that stand."}
      - &average_daily_rate
        name: average_daily_rate
        data_type: decimal(18, 2)
        description: Revenue per night, over the standing bookings that have both.

  - name: revenue_by_listing
    description: One row per listing that was booked.
    data_tests:
      - adds_up:
          name: revenue_by_listing_adds_up
          description: Each booking is counted under exactly one listing.
          arguments: {column: bookings, to: ref('silver_bookings')}
    columns:
      - *listing_id
      - *bookings
      - *cancelled
      - *cancellation_rate
      - *nights
      - *revenue
      - *average_daily_rate
      - {name: city, data_type: varchar, description: As it is now.}
      - {name: property_type, data_type: varchar, description: As it is now.}
      - {name: room_type, data_type: varchar, description: As it is now.}

  - name: revenue_by_host
    description: One row per host, with the bookings made while a listing was theirs.
    data_tests:
      - adds_up:
          name: revenue_by_host_adds_up
          description: Each booking is counted under exactly one host.
          arguments: {column: bookings, to: ref('silver_bookings')}
    columns:
      - *host_id
      - *bookings
      - *cancelled
      - *cancellation_rate
      - *nights
      - *revenue
      - *average_daily_rate
      - {name: original_host_name, data_type: varchar, description: As it is now.}

  - name: price_then_and_now
    description: One row per listing with a booking that stands.
    data_tests:
      - grain:
          name: price_then_and_now_grain
          description: Each listing has one row.
          arguments: {columns: [listing_id]}
    columns:
      - *listing_id
      - {name: original_host_name, data_type: varchar, description: Its host now.}
      - {name: bookings, data_type: bigint, description: Bookings that stand.}
      - {name: bookings_assumed, data_type: bigint, description: Those older than the listing's first version.}
      - {name: mean_price_at_booking, data_type: "decimal(18, 2)", description: The mean of its price on their dates.}
      - {name: price_now, data_type: "decimal(18, 2)", description: Its current price.}
      - {name: price_change, data_type: "decimal(19, 2)", description: "`price_now` less `mean_price_at_booking`."}

snapshots:
  - name: dim_bookings
    description: One row per version of a booking, by `created_at`.
    data_tests:
      - grain:
          name: dim_bookings_grain
          description: No two versions of a booking end at the same time, so only one is current.
          arguments: {columns: [booking_id, dbt_valid_to], scope: delivered_bookings}
    columns:
      - *booking_id
      - *listing_id
      - *booking_date
      - *nights_booked
      - *booking_amount
      - *total_amount
      - *cleaning_fee
      - *service_fee
      - *cleaned_booking_status
      - *is_cancelled
      - *created_at
      - &dbt_scd_id {name: dbt_scd_id, data_type: varchar, description: Names the version.}
      - &dbt_updated_at {name: dbt_updated_at, data_type: timestamp, description: The same as `created_at`.}
      - &dbt_valid_from {name: dbt_valid_from, data_type: timestamp, description: When the version began.}
      - &dbt_valid_to
        name: dbt_valid_to
        data_type: timestamp
        description: When the next began; 9999-12-31 while current.

  - name: dim_hosts
    description: One row per version of a host, by `created_at`.
    data_tests:
      - grain:
          name: dim_hosts_grain
          description: No two versions of a host end at the same time, so only one is current.
          arguments: {columns: [host_id, dbt_valid_to], scope: delivered_hosts}
    columns:
      - *host_id
      - *cleaned_host_name
      - *original_host_name
      - *host_since
      - *is_superhost
      - *response_rate
      - *response_rate_quality
      - *created_at
      - *dbt_scd_id
      - *dbt_updated_at
      - *dbt_valid_from
      - *dbt_valid_to

  - name: dim_listings
    description: One row per version of a listing, by `created_at`.
    data_tests:
      - grain:
          name: dim_listings_grain
          description: No two versions of a listing end at the same time, so only one is current.
          arguments: {columns: [listing_id, dbt_valid_to], scope: delivered_listings}
    columns:
      - *listing_id
      - *host_id
      - *property_type
      - *room_type
      - *city
      - *country
      - *accommodates
      - *bedrooms
      - *bathrooms
      - *price_per_night
      - *price_per_night_tag
      - *created_at
      - *dbt_scd_id
      - *dbt_updated_at
      - *dbt_valid_from
      - *dbt_valid_to
