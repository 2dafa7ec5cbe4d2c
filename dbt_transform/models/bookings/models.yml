models:
  - name: staging_bookings
    description: Every delivered row of bookings.

  - name: staging_hosts
    description: Every delivered row of hosts.

  - name: staging_listings
    description: Every delivered row of listings.

  - name: bronze_bookings
    description: One row per distinct version of a booking, untransformed.
    columns:
      - name: arrival
        description: Orders versions by their last delivery, then by their row in it.

  - name: bronze_hosts
    description: One row per distinct version of a host, untransformed.
    columns:
      - name: arrival
        description: Orders versions by their last delivery, then by their row in it.

  - name: bronze_listings
    description: One row per distinct version of a listing, untransformed.
    columns:
      - name: arrival
        description: Orders versions by their last delivery, then by their row in it.

  - name: silver_bookings
    description: One row per booking, as it is now.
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

  - name: silver_hosts
    description: One row per host, as it is now.
    data_tests:
      - grain:
          name: silver_hosts_grain
          arguments: {columns: [host_id], scope: delivered_hosts}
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

  - name: silver_listings
    description: One row per listing, as it is now.
    data_tests:
      - grain:
          name: silver_listings_grain
          arguments: {columns: [listing_id], scope: delivered_listings}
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

  - name: obt
    description: One row per booking, with its listing and host as they are now.
    data_tests:
      - grain:
          name: obt_grain
          arguments: {columns: [booking_id], scope: delivered_bookings}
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
      - name: listing_created_at
        description: "When the listing's current version was made."
      - name: host_name
        description: With underscores for spaces.
      - name: original_host_name
        description: As delivered.
      - {name: host_since, description: '{{ doc("host_since") }}'}
      - {name: is_superhost, description: '{{ doc("is_superhost") }}'}
      - {name: response_rate, description: '{{ doc("response_rate") }}'}
      - name: response_rate_quality
        description: Over 95 VERY GOOD, over 80 GOOD, over 60 FAIR, else POOR; null without a rate.
      - name: host_created_at
        description: "When the host's current version was made."

  - name: fact
    description: >-
      One row per booking, with its listing and host as they were at the start of the booking date, in UTC.
    data_tests:
      - grain:
          name: fact_grain
          arguments: {columns: [booking_id], scope: delivered_bookings}
      - refers:
          name: fact_has_listing
          arguments: {to: ref('silver_listings'), columns: [listing_id]}
          config: {severity: warn}
    columns:
      - {name: booking_id, description: '{{ doc("booking_id") }}'}
      - name: listing_id
        description: "The operator's id of the listing."
      - name: host_id
        description: "The listing's host on that date."
      - {name: booking_date, description: '{{ doc("booking_date") }}'}
      - name: booking_status
        description: In lower case.
      - name: is_cancelled
        description: "Whether the status is `cancelled` or `canceled`."
      - {name: nights_booked, description: '{{ doc("nights_booked") }}'}
      - name: total_amount
        description: "As in `obt`."
      - {name: cleaning_fee, description: '{{ doc("cleaning_fee") }}'}
      - {name: service_fee, description: '{{ doc("service_fee") }}'}
      - name: price_per_night
        description: "The listing's price on that date."
      - name: is_superhost
        description: Whether the host was one on that date.
      - name: listing_valid_from
        description: "With `listing_id`, the row of `dim_listings` that applies."
      - name: host_valid_from
        description: "With `host_id`, the row of `dim_hosts` that applies."
      - name: listing_is_assumed
        description: "The booking is older than the listing's first version, which was used."
      - name: host_is_assumed
        description: "The booking is older than the host's first version, which was used."

  - name: bookings
    description: "`obt` narrowed to one row per booking."

  - name: hosts
    description: "`obt` narrowed to one row per host."

  - name: listings
    description: "`obt` narrowed to one row per listing."

  - name: revenue_by_month
    description: One row per month of booking.
    columns:
      - name: month
        description: Its first day.
      - name: bookings
        description: Bookings, cancelled ones included.
      - name: cancelled
        description: Cancelled bookings.
      - name: cancellation_rate
        description: Their share, 0 to 1.
      - name: nights
        description: Nights of the bookings that stand.
      - name: revenue
        description: "`total_amount` of the bookings that stand."
      - name: average_daily_rate
        description: Revenue per night, over the standing bookings that have both.

  - name: revenue_by_listing
    description: One row per listing that was booked.
    columns:
      - name: listing_id
        description: "The operator's id of the listing."
      - name: bookings
        description: Bookings, cancelled ones included.
      - name: cancelled
        description: Cancelled bookings.
      - name: cancellation_rate
        description: Their share, 0 to 1.
      - name: nights
        description: Nights of the bookings that stand.
      - name: revenue
        description: "`total_amount` of the bookings that stand."
      - name: average_daily_rate
        description: Revenue per night, over the standing bookings that have both.
      - name: city
        description: As it is now.
      - name: property_type
        description: As it is now.
      - name: room_type
        description: As it is now.

  - name: revenue_by_host
    description: One row per host, with the bookings made while a listing was theirs.
    columns:
      - name: host_id
        description: "The operator's id of the host."
      - name: bookings
        description: Bookings, cancelled ones included.
      - name: cancelled
        description: Cancelled bookings.
      - name: cancellation_rate
        description: Their share, 0 to 1.
      - name: nights
        description: Nights of the bookings that stand.
      - name: revenue
        description: "`total_amount` of the bookings that stand."
      - name: average_daily_rate
        description: Revenue per night, over the standing bookings that have both.
      - name: original_host_name
        description: As it is now.

  - name: price_then_and_now
    description: One row per listing with a booking that stands.
    columns:
      - name: listing_id
        description: "The operator's id of the listing."
      - name: original_host_name
        description: Its host now.
      - name: bookings
        description: Bookings that stand.
      - name: bookings_assumed
        description: "Those older than the listing's first version."
      - name: mean_price_at_booking
        description: The mean of its price on their dates.
      - name: price_now
        description: Its current price.
      - name: price_change
        description: "`price_now` less `mean_price_at_booking`."
