models:
  - name: dim_snapshot
    description: One row per city and snapshot, with what its files can support.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    data_tests:
      - grain:
          name: dim_snapshot_grain
          arguments: {columns: [city, snapshot_date]}
    columns:
      - {name: city, description: '{{ doc("city") }}'}
      - {name: snapshot_date, description: '{{ doc("snapshot_date") }}'}
      - name: is_newest
        description: "Whether it is the city's newest snapshot."
      - {name: country_code, description: '{{ doc("country_code") }}'}
      - {name: currency, description: '{{ doc("currency") }}'}
      - {name: price_basis, description: '{{ doc("price_basis") }}'}
      - {name: calendar_prices, description: '{{ doc("calendar_prices") }}'}
      - name: looks_partial
        description: >-
          It has under 70% of the listings of a snapshot in the 400 days before, and of one in the 400 days after.
          With none after, the fall must be from the one just before.
      - {name: listings, description: '{{ doc("listings") }}'}
      - {name: listings_form, description: '{{ doc("listings_form") }}'}
      - {name: calendar_nights, description: '{{ doc("calendar_nights") }}'}
      - {name: calendar_orphans, description: '{{ doc("calendar_orphans") }}'}
      - {name: reviews, description: '{{ doc("reviews") }}'}
      - name: latitude
        description: Median latitude of its listings.
      - name: longitude
        description: Median longitude of its listings.
      - name: stay_nights
        description: "The city's average stay in nights: from the settings, else the site, else 3."
      - name: short_term_nights
        description: >-
          A minimum stay under this many nights is short-term. Null unless the settings or the site say.
      - name: requires_license
        description: Whether short-term lets need a licence. Null unless the settings or the site say.

  - name: dim_listing
    description: >-
      One row per listing in its city's newest snapshot. A listing in two overlapping places has a row in each.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    data_tests:
      - grain:
          name: dim_listing_grain
          arguments: {columns: [city, listing_id], scope: changed_cities}
      - refers:
          name: dim_listing_has_host
          arguments: {to: ref('dim_host'), columns: [host_id], scope: changed_cities}
      - refers:
          name: dim_listing_has_neighbourhood
          arguments: {to: ref('dim_neighbourhood'), columns: [city, neighbourhood], scope: changed_cities}
    columns:
      - {name: city, description: '{{ doc("city") }}'}
      - {name: snapshot_date, description: '{{ doc("snapshot_date") }}'}
      - {name: listing_id, description: '{{ doc("listing_id") }}'}
      - {name: name, description: '{{ doc("name") }}'}
      - {name: host_id, description: '{{ doc("host_id") }}'}
      - {name: neighbourhood, description: '{{ doc("neighbourhood") }}'}
      - {name: neighbourhood_group, description: '{{ doc("neighbourhood_group") }}'}
      - {name: latitude, description: '{{ doc("latitude") }}'}
      - {name: longitude, description: '{{ doc("longitude") }}'}
      - {name: property_type, description: '{{ doc("property_type") }}'}
      - {name: room_type, description: '{{ doc("room_type") }}'}
      - {name: accommodates, description: '{{ doc("accommodates") }}'}
      - {name: bathrooms, description: '{{ doc("bathrooms") }}'}
      - {name: bedrooms, description: '{{ doc("bedrooms") }}'}
      - {name: beds, description: '{{ doc("beds") }}'}
      - {name: amenities, description: '{{ doc("amenities") }}'}
      - {name: price, description: '{{ doc("price") }}'}
      - {name: currency, description: '{{ doc("currency") }}'}
      - {name: price_basis, description: '{{ doc("price_basis") }}'}
      - {name: minimum_nights, description: '{{ doc("minimum_nights") }}'}
      - {name: maximum_nights, description: '{{ doc("maximum_nights") }}'}
      - {name: availability_365, description: '{{ doc("availability_365") }}'}
      - {name: number_of_reviews, description: '{{ doc("number_of_reviews") }}'}
      - {name: number_of_reviews_ltm, description: '{{ doc("number_of_reviews_ltm") }}'}
      - {name: first_review, description: '{{ doc("first_review") }}'}
      - {name: last_review, description: '{{ doc("last_review") }}'}
      - {name: rating, description: '{{ doc("rating") }}'}
      - {name: rating_accuracy, description: '{{ doc("rating_accuracy") }}'}
      - {name: rating_cleanliness, description: '{{ doc("rating_cleanliness") }}'}
      - {name: rating_checkin, description: '{{ doc("rating_checkin") }}'}
      - {name: rating_communication, description: '{{ doc("rating_communication") }}'}
      - {name: rating_location, description: '{{ doc("rating_location") }}'}
      - {name: rating_value, description: '{{ doc("rating_value") }}'}
      - {name: license, description: '{{ doc("license") }}'}
      - {name: instant_bookable, description: '{{ doc("instant_bookable") }}'}

  - name: dim_listing_ever
    description: One row per listing ever seen in a city, as it was last seen. Reviews join to this.
    config:
      meta:
        partition_expr: {city: city}
    data_tests:
      - grain:
          name: dim_listing_ever_grain
          arguments: {columns: [city, listing_id], scope: changed_cities}
    columns:
      - {name: city, description: '{{ doc("city") }}'}
      - {name: listing_id, description: '{{ doc("listing_id") }}'}
      - {name: name, description: '{{ doc("name") }}'}
      - {name: host_id, description: '{{ doc("host_id") }}'}
      - {name: neighbourhood, description: '{{ doc("neighbourhood") }}'}
      - {name: neighbourhood_group, description: '{{ doc("neighbourhood_group") }}'}
      - {name: latitude, description: '{{ doc("latitude") }}'}
      - {name: longitude, description: '{{ doc("longitude") }}'}
      - {name: property_type, description: '{{ doc("property_type") }}'}
      - {name: room_type, description: '{{ doc("room_type") }}'}
      - {name: accommodates, description: '{{ doc("accommodates") }}'}
      - {name: bathrooms, description: '{{ doc("bathrooms") }}'}
      - {name: bedrooms, description: '{{ doc("bedrooms") }}'}
      - {name: beds, description: '{{ doc("beds") }}'}
      - {name: amenities, description: '{{ doc("amenities") }}'}
      - {name: price, description: '{{ doc("price") }}'}
      - {name: currency, description: '{{ doc("currency") }}'}
      - {name: price_basis, description: '{{ doc("price_basis") }}'}
      - {name: minimum_nights, description: '{{ doc("minimum_nights") }}'}
      - {name: maximum_nights, description: '{{ doc("maximum_nights") }}'}
      - {name: availability_365, description: '{{ doc("availability_365") }}'}
      - {name: number_of_reviews, description: '{{ doc("number_of_reviews") }}'}
      - {name: number_of_reviews_ltm, description: '{{ doc("number_of_reviews_ltm") }}'}
      - {name: first_review, description: '{{ doc("first_review") }}'}
      - {name: last_review, description: '{{ doc("last_review") }}'}
      - {name: rating, description: '{{ doc("rating") }}'}
      - {name: rating_accuracy, description: '{{ doc("rating_accuracy") }}'}
      - {name: rating_cleanliness, description: '{{ doc("rating_cleanliness") }}'}
      - {name: rating_checkin, description: '{{ doc("rating_checkin") }}'}
      - {name: rating_communication, description: '{{ doc("rating_communication") }}'}
      - {name: rating_location, description: '{{ doc("rating_location") }}'}
      - {name: rating_value, description: '{{ doc("rating_value") }}'}
      - {name: license, description: '{{ doc("license") }}'}
      - {name: instant_bookable, description: '{{ doc("instant_bookable") }}'}
      - name: first_seen
        description: The first snapshot that held it.
      - name: last_seen
        description: The latest snapshot that held it.
      - name: is_current
        description: "Whether it is in the city's newest snapshot."

  - name: dim_listing_history
    description: >-
      One row per version of a listing. A change in any column but the name opens a version, and absence from a
      complete snapshot closes one.
    config:
      meta:
        partition_expr: {city: city}
    data_tests:
      - grain:
          name: dim_listing_history_grain
          arguments: {columns: [city, listing_id, valid_from], scope: changed_cities}
    columns:
      - {name: city, description: '{{ doc("city") }}'}
      - {name: listing_id, description: '{{ doc("listing_id") }}'}
      - name: valid_from
        description: The first snapshot of this version.
      - name: valid_to
        description: The first snapshot in which it was changed or gone; 9999-12-31 while current.
      - name: is_current
        description: Whether the version is still open.
      - name: name
        description: The title as last seen in this version.
      - {name: host_id, description: '{{ doc("host_id") }}'}
      - {name: neighbourhood, description: '{{ doc("neighbourhood") }}'}
      - {name: room_type, description: '{{ doc("room_type") }}'}
      - {name: price, description: '{{ doc("price") }}'}
      - {name: currency, description: '{{ doc("currency") }}'}
      - {name: minimum_nights, description: '{{ doc("minimum_nights") }}'}
      - {name: license, description: '{{ doc("license") }}'}

  - name: dim_host
    description: One row per host ever seen, over all cities, as last seen.
    data_tests:
      - grain:
          name: dim_host_grain
          arguments: {columns: [host_id]}
    columns:
      - {name: host_id, description: '{{ doc("host_id") }}'}
      - {name: host_name, description: '{{ doc("host_name") }}'}
      - {name: host_since, description: '{{ doc("host_since") }}'}
      - {name: host_is_superhost, description: '{{ doc("host_is_superhost") }}'}
      - {name: host_response_rate_pct, description: '{{ doc("host_response_rate_pct") }}'}
      - {name: host_acceptance_rate_pct, description: '{{ doc("host_acceptance_rate_pct") }}'}
      - name: listings
        description: "The host's rows in `dim_listing`."
      - name: first_seen
        description: The first snapshot that held it.
      - name: last_seen
        description: The latest snapshot that held it.

  - name: dim_reviewer
    description: One row per guest who wrote a review, under the name last seen.
    columns:
      - {name: reviewer_id, description: '{{ doc("reviewer_id") }}'}
      - {name: reviewer_name, description: '{{ doc("reviewer_name") }}'}

  - name: dim_neighbourhood
    description: "One row per neighbourhood that a city's boundaries, list or listings ever named."
    config:
      meta:
        partition_expr: {city: city}
    data_tests:
      - grain:
          name: dim_neighbourhood_grain
          arguments: {columns: [city, neighbourhood], scope: changed_cities}
    columns:
      - {name: city, description: '{{ doc("city") }}'}
      - {name: neighbourhood, description: '{{ doc("neighbourhood") }}'}
      - {name: neighbourhood_group, description: '{{ doc("neighbourhood_group") }}'}
      - {name: boundary, description: '{{ doc("boundary") }}'}
      - name: boundary_date
        description: The snapshot that the boundary is from, the latest that has one.

  - name: dim_date
    description: One row per day from 2008 to 2049.
    columns:
      - name: date_time
        description: The day.
      - name: year
        description: Its year.
      - name: month
        description: 1 to 12.
      - name: week
        description: Its ISO week.
      - name: day
        description: The day of the month.
      - name: dayofweek
        description: Monday is 1, Saturday 6 and Sunday 7.
      - name: day_name
        description: In English.

  - name: fact_listing_snapshot
    description: "One row per listing and snapshot. Compare prices only within one `currency` and `price_basis`."
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    data_tests:
      - grain:
          name: fact_listing_snapshot_grain
          arguments: {columns: [city, snapshot_date, listing_id], scope: changed_cities}
    columns:
      - {name: city, description: '{{ doc("city") }}'}
      - {name: snapshot_date, description: '{{ doc("snapshot_date") }}'}
      - {name: listing_id, description: '{{ doc("listing_id") }}'}
      - {name: host_id, description: '{{ doc("host_id") }}'}
      - {name: neighbourhood, description: '{{ doc("neighbourhood") }}'}
      - {name: latitude, description: '{{ doc("latitude") }}'}
      - {name: longitude, description: '{{ doc("longitude") }}'}
      - {name: room_type, description: '{{ doc("room_type") }}'}
      - {name: price, description: '{{ doc("price") }}'}
      - {name: currency, description: '{{ doc("currency") }}'}
      - {name: price_basis, description: '{{ doc("price_basis") }}'}
      - {name: published_price, description: '{{ doc("published_price") }}'}
      - {name: quote_nights, description: '{{ doc("quote_nights") }}'}
      - {name: minimum_nights, description: '{{ doc("minimum_nights") }}'}
      - {name: availability_365, description: '{{ doc("availability_365") }}'}
      - {name: number_of_reviews, description: '{{ doc("number_of_reviews") }}'}
      - {name: number_of_reviews_ltm, description: '{{ doc("number_of_reviews_ltm") }}'}
      - {name: rating, description: '{{ doc("rating") }}'}
      - {name: license, description: '{{ doc("license") }}'}
      - {name: license_status, description: '{{ doc("license_status") }}'}
      - {name: license_number, description: '{{ doc("license_number") }}'}
      - name: estimated_nights
        description: >-
          Nights let in the last year by Inside Airbnb's model: 2 × reviews in that year × the longer of the city's
          stay and the minimum stay, at most 255. Null if those reviews are unknown.
      - name: estimated_revenue
        description: "`estimated_nights` × `price`, rounded to whole units of `currency`. Null without a price."

  - name: fact_calendar
    description: >-
      One row per listing and night, from the same snapshot as `dim_listing`. A city whose newest snapshot has no
      calendar has no rows.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    data_tests:
      - grain:
          name: fact_calendar_grain
          arguments: {columns: [city, listing_id, date_time], scope: changed_newest_snapshots}
      - refers:
          name: fact_calendar_has_listing
          arguments: {to: ref('dim_listing'), columns: [city, listing_id], scope: changed_newest_snapshots}
          config: {severity: warn}
    columns:
      - {name: city, description: '{{ doc("city") }}'}
      - {name: snapshot_date, description: '{{ doc("snapshot_date") }}'}
      - {name: listing_id, description: '{{ doc("listing_id") }}'}
      - name: date_time
        description: The night.
      - {name: available, description: '{{ doc("available") }}'}
      - name: price
        description: >-
          That night's price, in `currency`. Null unless the snapshot's `calendar_prices` is `nightly`.
      - name: constant_price
        description: >-
          The listing's one price, where `calendar_prices` is `constant`. It says nothing of the night.
      - {name: currency, description: '{{ doc("currency") }}'}
      - {name: minimum_nights, description: '{{ doc("minimum_nights") }}'}
      - {name: maximum_nights, description: '{{ doc("maximum_nights") }}'}

  - name: fact_calendar_history
    description: >-
      One row per listing, night and snapshot. Join it to `fact_listing_snapshot` on the snapshot too.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    columns:
      - {name: city, description: '{{ doc("city") }}'}
      - {name: snapshot_date, description: '{{ doc("snapshot_date") }}'}
      - {name: listing_id, description: '{{ doc("listing_id") }}'}
      - name: date_time
        description: The night.
      - {name: available, description: '{{ doc("available") }}'}
      - name: price
        description: >-
          That night's price, in `currency`. Null unless the snapshot's `calendar_prices` is `nightly`.
      - name: constant_price
        description: >-
          The listing's one price, where `calendar_prices` is `constant`. It says nothing of the night.
      - {name: currency, description: '{{ doc("currency") }}'}
      - {name: minimum_nights, description: '{{ doc("minimum_nights") }}'}
      - {name: maximum_nights, description: '{{ doc("maximum_nights") }}'}

  - name: fact_review
    description: >-
      One row per review ever seen in a city, with its newest text. Reviews that vanished with their listing are kept.
    config:
      meta:
        partition_expr: {city: city}
    columns:
      - {name: city, description: '{{ doc("city") }}'}
      - {name: review_id, description: '{{ doc("review_id") }}'}
      - {name: listing_id, description: '{{ doc("listing_id") }}'}
      - {name: reviewer_id, description: '{{ doc("reviewer_id") }}'}
      - name: neighbourhood
        description: "The listing's, as last seen."
      - name: date_time
        description: The day it was written.
      - {name: comments, description: '{{ doc("comments") }}'}
      - name: first_seen
        description: The first snapshot that held it.
      - name: last_seen
        description: The latest snapshot that held it.
