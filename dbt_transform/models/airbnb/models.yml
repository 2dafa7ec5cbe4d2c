# A column that several models have is described once, at its `&anchor`, and reused as `*anchor`.
models:
  - name: dim_snapshot
    description: One row per city and snapshot, with what its files can support.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    data_tests:
      - grain:
          name: dim_snapshot_grain
          description: Each snapshot of a city has one row.
          arguments: {columns: [city, snapshot_date]}
    columns:
      - &city {name: city, data_type: varchar, description: '{{ doc("city") }}'}
      - &snapshot_date {name: snapshot_date, data_type: date, description: '{{ doc("snapshot_date") }}'}
      - {name: is_newest, data_type: boolean, description: Whether it is the city's newest snapshot.}
      - name: is_current
        data_type: boolean
        description: >-
          Whether its listings count as there now: true for the city's latest complete snapshot, and for partial ones
          after it.
      - {name: country_code, data_type: varchar, description: '{{ doc("country_code") }}'}
      - &currency {name: currency, data_type: varchar, description: '{{ doc("currency") }}'}
      - &price_basis {name: price_basis, data_type: varchar, description: '{{ doc("price_basis") }}'}
      - {name: why_no_prices, data_type: varchar, description: '{{ doc("why_no_prices") }}'}
      - {name: calendar_prices, data_type: varchar, description: '{{ doc("calendar_prices") }}'}
      - name: looks_partial
        data_type: boolean
        description: >-
          Whether the scrape seems to have missed listings that existed. Absence from it then counts as no delisting.
          `partial_reason` has the rules.
      - name: partial_reason
        data_type: varchar
        description: >-
          Why it looks partial; null if it does not. `listings came back`: it has at least 10% fewer listings than an
          earlier and a later snapshot, which are its neighbours or at most 300 days apart, and the listings that both
          have and it lacks number at least 5, and half of the fall. 5% fewer is enough if it carried no listing over.
          `nothing carried over`: it is the newest, has at least 5% fewer listings than the one before, at most 400 days
          earlier, and carried no listing over, unless that one carried none either. `setting`: the settings say so.
          They can also declare it complete.
      - name: coverage_changed
        data_type: boolean
        description: >-
          Whether the scrape reached further, or less far, than the complete one before it. A change in the counts is
          then not only the market's. `coverage_change` has the rules.
      - name: coverage_change
        data_type: varchar
        description: >-
          `widened`: at least 10 of its listings, and 3%, are found late: they are new, but had a review before the
          earlier snapshot. The 3% grows by 1% for each 100 days between the two past the first 100. `narrowed`: as many
          of those that a widening found are gone for good. Otherwise null.
      - {name: listings, data_type: bigint, description: '{{ doc("listings") }}'}
      - name: listings_carried_over
        data_type: bigint
        description: >-
          Listings that the search missed and the publisher took from its previous scrape, by the file's `source`
          column. Null without that column.
      - {name: listings_form, data_type: varchar, description: '{{ doc("listings_form") }}'}
      - {name: calendar_nights, data_type: bigint, description: '{{ doc("calendar_nights") }}'}
      - {name: calendar_orphans, data_type: bigint, description: '{{ doc("calendar_orphans") }}'}
      - {name: reviews, data_type: bigint, description: '{{ doc("reviews") }}'}
      - {name: latitude, data_type: double precision, description: Median latitude of its listings.}
      - {name: longitude, data_type: double precision, description: Median longitude of its listings.}
      - name: stay_nights
        data_type: decimal(18, 2)
        description: "The city's average stay in nights: from the settings, else the site, else 3."
      - name: short_term_nights
        data_type: bigint
        description: A minimum stay under this many nights is short-term. Null unless the settings or the site say.
      - name: requires_license
        data_type: boolean
        description: Whether short-term lets need a licence. Null unless the settings or the site say.
      - &short_let_under_nights
        name: short_let_under_nights
        data_type: bigint
        description: >-
          The threshold behind the count of busy short lets: the city's `short_term_nights` if that is known, else 28.

  - name: dim_listing
    description: >-
      One row per listing in its city's newest snapshot. If that looks partial, the listings that it missed stay as they
      were last seen, without a price if its basis has changed since. A listing in two overlapping places has a row in
      each.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    data_tests:
      - grain:
          name: dim_listing_grain
          description: Each listing has one row in its city.
          arguments: {columns: [city, listing_id], scope: changed_cities}
      - refers:
          name: dim_listing_has_host
          description: Each listing's host is in `dim_host`.
          arguments: {to: ref('dim_host'), columns: [host_id], scope: changed_cities}
      - refers:
          name: dim_listing_has_neighbourhood
          description: Each listing's neighbourhood is in `dim_neighbourhood`.
          arguments: {to: ref('dim_neighbourhood'), columns: [city, neighbourhood], scope: changed_cities}
    columns:
      - *city
      - *snapshot_date
      - &listing_id {name: listing_id, data_type: bigint, description: '{{ doc("listing_id") }}'}
      - &name {name: name, data_type: varchar, description: '{{ doc("name") }}'}
      - &listing_url {name: listing_url, data_type: varchar, description: The address of the listing's page.}
      - &host_id {name: host_id, data_type: bigint, description: '{{ doc("host_id") }}'}
      - &neighbourhood {name: neighbourhood, data_type: varchar, description: '{{ doc("neighbourhood") }}'}
      - &neighbourhood_group
        name: neighbourhood_group
        data_type: varchar
        description: '{{ doc("neighbourhood_group") }}'
      - &latitude {name: latitude, data_type: double precision, description: '{{ doc("latitude") }}'}
      - &longitude {name: longitude, data_type: double precision, description: '{{ doc("longitude") }}'}
      - &property_type {name: property_type, data_type: varchar, description: '{{ doc("property_type") }}'}
      - &room_type {name: room_type, data_type: varchar, description: '{{ doc("room_type") }}'}
      - &accommodates {name: accommodates, data_type: bigint, description: '{{ doc("accommodates") }}'}
      - &bathrooms {name: bathrooms, data_type: double precision, description: '{{ doc("bathrooms") }}'}
      - &bedrooms {name: bedrooms, data_type: bigint, description: '{{ doc("bedrooms") }}'}
      - &beds {name: beds, data_type: bigint, description: '{{ doc("beds") }}'}
      - &amenities {name: amenities, data_type: varchar, description: '{{ doc("amenities") }}'}
      - &price
        name: price
        data_type: decimal(18, 2)
        description: Per night, in `currency`. Null where 0, missing, absurd, or a quote for a stay over 31 nights.
      - &published_price {name: published_price, data_type: "decimal(18, 2)", description: '{{ doc("published_price") }}'}
      - name: price_is_outlier
        data_type: boolean
        description: >-
          Whether `published_price` is absurd, so that `price` is null. A price is
          measured against the typical one: the snapshot's median for the room type, at most that of entire homes. It is
          absurd at over 20 times that, or 50 for an entire home of unknown size; at over 10 times if it is 9,999,
          99,999 or the like; and at over 3 times if that multiple is also over 5 times the listing's own median one,
          over all its snapshots. For a large entire home the 20, 10 and 3 are multiplied by a quarter of its guests or
          by its bathrooms less one, whichever is more, up to 8.
      - *currency
      - *price_basis
      - &minimum_nights {name: minimum_nights, data_type: bigint, description: '{{ doc("minimum_nights") }}'}
      - &maximum_nights {name: maximum_nights, data_type: bigint, description: '{{ doc("maximum_nights") }}'}
      - &availability_365 {name: availability_365, data_type: bigint, description: '{{ doc("availability_365") }}'}
      - &number_of_reviews {name: number_of_reviews, data_type: bigint, description: '{{ doc("number_of_reviews") }}'}
      - &number_of_reviews_ltm
        name: number_of_reviews_ltm
        data_type: bigint
        description: '{{ doc("number_of_reviews_ltm") }}'
      - &first_review {name: first_review, data_type: date, description: '{{ doc("first_review") }}'}
      - &last_review {name: last_review, data_type: date, description: '{{ doc("last_review") }}'}
      - &rating {name: rating, data_type: double precision, description: '{{ doc("rating") }}'}
      - &rating_accuracy
        name: rating_accuracy
        data_type: double precision
        description: '{{ doc("rating_accuracy") }}'
      - &rating_cleanliness
        name: rating_cleanliness
        data_type: double precision
        description: '{{ doc("rating_cleanliness") }}'
      - &rating_checkin {name: rating_checkin, data_type: double precision, description: '{{ doc("rating_checkin") }}'}
      - &rating_communication
        name: rating_communication
        data_type: double precision
        description: '{{ doc("rating_communication") }}'
      - &rating_location
        name: rating_location
        data_type: double precision
        description: '{{ doc("rating_location") }}'
      - &rating_value {name: rating_value, data_type: double precision, description: '{{ doc("rating_value") }}'}
      - &license {name: license, data_type: varchar, description: '{{ doc("license") }}'}
      - &instant_bookable {name: instant_bookable, data_type: boolean, description: '{{ doc("instant_bookable") }}'}
      - &carried_from
        name: carried_from
        data_type: date
        description: >-
          Null unless its last snapshot has no value at all in a column that describes it, as a summary has no
          `bedrooms`. Such a column is as it was last sent, at most two years earlier, and this is the oldest snapshot
          used. Prices, counts and the minimum stay are never carried.

  - name: dim_listing_ever
    description: One row per listing ever seen in a city, as it was last seen. Reviews join to this.
    config:
      meta:
        partition_expr: {city: city}
    data_tests:
      - grain:
          name: dim_listing_ever_grain
          description: Each listing ever seen has one row in its city.
          arguments: {columns: [city, listing_id], scope: changed_cities}
    columns:
      - *city
      - *listing_id
      - *name
      - *listing_url
      - *host_id
      - *neighbourhood
      - *neighbourhood_group
      - *latitude
      - *longitude
      - *property_type
      - *room_type
      - *accommodates
      - *bathrooms
      - *bedrooms
      - *beds
      - *amenities
      - *price
      - *published_price
      - &price_is_outlier
        name: price_is_outlier
        data_type: boolean
        description: Whether `published_price` is absurd, by the rules at `dim_listing`, so that `price` is null.
      - *currency
      - *price_basis
      - *minimum_nights
      - *maximum_nights
      - *availability_365
      - *number_of_reviews
      - *number_of_reviews_ltm
      - *first_review
      - *last_review
      - *rating
      - *rating_accuracy
      - *rating_cleanliness
      - *rating_checkin
      - *rating_communication
      - *rating_location
      - *rating_value
      - *license
      - *instant_bookable
      - &first_seen {name: first_seen, data_type: date, description: The first snapshot that held it.}
      - &last_seen {name: last_seen, data_type: date, description: The latest snapshot that held it.}
      - {name: is_current, data_type: boolean, description: Whether it is in `dim_listing`.}
      - *carried_from

  - name: dim_listing_history
    description: >-
      One row per version of a listing. A change in any column but the name opens a version, and absence from a complete
      snapshot closes one.
    config:
      meta:
        partition_expr: {city: city}
    data_tests:
      # Only a listing that is twice in a snapshot could break this, and `fact_listing_snapshot_grain` looks at all of
      # those. So a load need only try the view's own SQL.
      - grain:
          name: dim_listing_history_grain
          description: No two versions of a listing start on the same date. A load checks its 200 oldest listings.
          arguments: {columns: [city, listing_id, valid_from], scope: sampled_listings}
    columns:
      - *city
      - *listing_id
      - {name: valid_from, data_type: date, description: The first snapshot of this version.}
      - name: valid_to
        data_type: date
        description: The first snapshot in which it was changed or gone; 9999-12-31 while current.
      - {name: is_current, data_type: boolean, description: "Whether the version is still open, as in `dim_listing`."}
      - {name: name, data_type: varchar, description: The title as last seen in this version.}
      - *host_id
      - *neighbourhood
      - *room_type
      - *price
      - *published_price
      - *currency
      - *minimum_nights
      - *license

  - name: dim_host
    description: One row per host ever seen, over all cities, as last seen.
    data_tests:
      - grain:
          name: dim_host_grain
          description: Each host has one row.
          arguments: {columns: [host_id]}
    columns:
      - *host_id
      - &host_name {name: host_name, data_type: varchar, description: '{{ doc("host_name") }}'}
      - &host_since {name: host_since, data_type: date, description: '{{ doc("host_since") }}'}
      - &host_is_superhost {name: host_is_superhost, data_type: boolean, description: '{{ doc("host_is_superhost") }}'}
      - &host_response_rate_pct
        name: host_response_rate_pct
        data_type: double precision
        description: '{{ doc("host_response_rate_pct") }}'
      - &host_acceptance_rate_pct
        name: host_acceptance_rate_pct
        data_type: double precision
        description: '{{ doc("host_acceptance_rate_pct") }}'
      - {name: listings, data_type: bigint, description: The host's rows in `dim_listing`.}
      - *first_seen
      - *last_seen
      - &host_carried_from
        name: carried_from
        data_type: date
        description: >-
          Null unless the host's last snapshot has no value at all in a column, as those from 2026 have no `host_since`
          and no rates. Such a column is as it was last sent, and this is the oldest snapshot of that city used.

  - name: dim_reviewer
    description: One row per guest who wrote a review, under the name last seen.
    data_tests:
      - grain:
          name: dim_reviewer_grain
          description: Each reviewer has one row.
          arguments: {columns: [reviewer_id]}
    columns:
      - &reviewer_id {name: reviewer_id, data_type: bigint, description: '{{ doc("reviewer_id") }}'}
      - {name: reviewer_name, data_type: varchar, description: '{{ doc("reviewer_name") }}'}

  - name: dim_neighbourhood
    description: One row per neighbourhood that a city's boundaries, list or listings ever named.
    config:
      meta:
        partition_expr: {city: city}
    data_tests:
      - grain:
          name: dim_neighbourhood_grain
          description: Each neighbourhood has one row in its city.
          arguments: {columns: [city, neighbourhood], scope: changed_cities}
    columns:
      - *city
      - *neighbourhood
      - *neighbourhood_group
      - {name: boundary, data_type: varchar, description: '{{ doc("boundary") }}'}
      - name: boundary_date
        data_type: date
        description: The snapshot that the boundary is from, the latest that has one.

  - name: dim_date
    description: One row per day from 2008 to 2049.
    data_tests:
      - grain:
          name: dim_date_grain
          description: Each day has one row.
          arguments: {columns: [date_time]}
    columns:
      - {name: date_time, data_type: date, description: The day.}
      - {name: year, data_type: integer, description: Its year.}
      - {name: month, data_type: integer, description: 1 to 12.}
      - {name: week, data_type: integer, description: Its ISO week.}
      - {name: day, data_type: integer, description: The day of the month.}
      - {name: dayofweek, data_type: integer, description: "Monday is 1, Saturday 6 and Sunday 7."}
      - {name: day_name, data_type: varchar, description: In English.}

  - name: fact_listing_snapshot
    description: One row per listing and snapshot. Compare prices only within one `currency` and `price_basis`.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    data_tests:
      - grain:
          name: fact_listing_snapshot_grain
          description: Each listing has one row in a snapshot.
          arguments: {columns: [city, snapshot_date, listing_id], scope: changed_snapshots}
    columns:
      - *city
      - *snapshot_date
      - &looks_partial {name: looks_partial, data_type: boolean, description: As in `dim_snapshot`.}
      - *listing_id
      - *host_id
      - &district {name: district, data_type: varchar, description: '{{ doc("neighbourhood_group") }}'}
      - *neighbourhood
      - *latitude
      - *longitude
      - *room_type
      - *price
      - *price_is_outlier
      - *currency
      - *price_basis
      - *published_price
      - {name: quote_nights, data_type: bigint, description: '{{ doc("quote_nights") }}'}
      - *minimum_nights
      - &stay
        name: stay
        data_type: varchar
        description: "`long` if the minimum stay is at least the city's `short_let_under_nights`, and else `short`."
      - *availability_365
      - *number_of_reviews
      - *number_of_reviews_ltm
      - *first_review
      - *last_review
      - *rating
      - *license
      - &license_status {name: license_status, data_type: varchar, description: '{{ doc("license_status") }}'}
      - {name: license_number, data_type: varchar, description: '{{ doc("license_number") }}'}
      - &estimated_nights
        name: estimated_nights
        data_type: bigint
        description: >-
          Nights let in the last year by Inside Airbnb's model: 2 × reviews in that year × the longer of the city's stay
          and the minimum stay, at most 255. Null if those reviews are unknown.
      - &estimated_revenue
        name: estimated_revenue
        data_type: decimal(18, 2)
        description: "`estimated_nights` × `price`, rounded to whole units of `currency`. Null without a price."
      - {name: host_name_then, data_type: varchar, description: "The host's public name in this snapshot."}

  - name: listing_panel
    description: >-
      One row per listing and snapshot, with the listing and its host as that snapshot sent them. It is made for
      regressions: no value comes from a later snapshot, but for the verdicts on absurd prices and partial scrapes.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    data_tests:
      - grain:
          name: listing_panel_grain
          description: Each listing has one row in a snapshot.
          arguments: {columns: [city, snapshot_date, listing_id], scope: changed_newest_snapshots}
    columns:
      - *city
      - *snapshot_date
      - *looks_partial
      - *listing_id
      - *name
      - *host_id
      - {name: host_name, data_type: varchar, description: '{{ doc("host_name") }}'}
      - {name: is_superhost, data_type: boolean, description: '{{ doc("host_is_superhost") }}'}
      - {name: host_listings, data_type: bigint, description: The host's listings in the city in that snapshot.}
      - *district
      - *neighbourhood
      - *latitude
      - *longitude
      - *property_type
      - *room_type
      - *accommodates
      - *bathrooms
      - *bedrooms
      - *beds
      - *price
      - *published_price
      - *currency
      - *price_basis
      - *minimum_nights
      - *stay
      - *availability_365
      - *instant_bookable
      - *license_status
      - *rating
      - *number_of_reviews
      - *number_of_reviews_ltm
      - {name: previous_snapshot_date, data_type: date, description: The last earlier snapshot that held the listing.}
      - name: reviews_since_previous
        data_type: bigint
        description: >-
          The rise in `number_of_reviews` since `previous_snapshot_date`. It is null in the listing's first snapshot,
          and 0 if more reviews were removed than written.

  - name: fact_calendar
    description: >-
      One row per listing and night, from its city's newest snapshot. If that has no calendar, the city has no rows.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    data_tests:
      - runs_apart:
          name: fact_calendar_grain
          description: Each listing has one row for a night.
          arguments:
            runs: ref('int_calendar_runs')
            only: is_newest
            columns: [city, listing_id]
            scope: changed_newest_snapshots
      - refers:
          name: fact_calendar_has_listing
          description: >-
            Each night's listing is in `dim_listing`. Only a warning, since some published calendars have such nights.
          arguments:
            runs: ref('int_calendar_runs')
            only: is_newest
            to: ref('dim_listing')
            columns: [city, listing_id]
            scope: changed_newest_snapshots
          config: {severity: warn}
    columns: &fact_calendar_columns
      - *city
      - *snapshot_date
      - *listing_id
      - {name: date_time, data_type: date, description: The night.}
      - {name: available, data_type: boolean, description: '{{ doc("available") }}'}
      - name: price
        data_type: decimal(18, 2)
        description: >-
          That night's price, in `currency`. Null if it is absurd, and unless the snapshot's `calendar_prices` is
          `nightly`.
      - name: constant_price
        data_type: decimal(18, 2)
        description: The listing's one price, where `calendar_prices` is `constant`. It says nothing of the night.
      - *published_price
      - name: price_is_outlier
        data_type: boolean
        description: >-
          Whether `published_price` is absurd, so that `price` and `constant_price` are null. The limits are those at
          `dim_listing`. Its other snapshots count only if they make the listing's own price absurd. A night is also
          absurd at over 3 times the typical price if that is over 20 times the listing's own.
      - *currency
      - *minimum_nights
      - *maximum_nights

  - name: fact_calendar_history
    description: One row per listing, night and snapshot. Join it to `fact_listing_snapshot` on the snapshot too.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    data_tests:
      - runs_apart:
          name: fact_calendar_history_grain
          description: >-
            Each listing has one row for a night in a snapshot. After a load, `fact_calendar_grain` covers the newest
            snapshot.
          arguments:
            runs: ref('int_calendar_runs')
            columns: [city, snapshot_date, listing_id]
            scope: changed_older_snapshots
      - refers:
          name: fact_calendar_history_has_listing
          description: >-
            Each night's listing is in the same snapshot. Only a warning, since some published calendars have such
            nights. After a load, `fact_calendar_has_listing` covers the newest snapshot.
          arguments:
            runs: ref('int_calendar_runs')
            to: ref('fact_listing_snapshot')
            columns: [city, snapshot_date, listing_id]
            scope: changed_older_snapshots
          config: {severity: warn}
    columns: *fact_calendar_columns

  - name: fact_review
    description: >-
      One row per review ever seen in a city, with its newest text. Reviews that vanished with their listing are kept.
    config:
      meta:
        partition_expr: {city: city}
    data_tests:
      - grain:
          name: fact_review_grain
          description: Each review has one row in its city.
          arguments: {columns: [city, review_id], scope: changed_cities}
    columns:
      - *city
      - &review_id {name: review_id, data_type: bigint, description: '{{ doc("review_id") }}'}
      - *listing_id
      - *reviewer_id
      - {name: neighbourhood, data_type: varchar, description: "The listing's, as last seen."}
      - &date_time {name: date_time, data_type: date, description: The day it was written.}
      - {name: comments, data_type: varchar, description: '{{ doc("comments") }}'}
      - *first_seen
      - *last_seen

  - name: city_market
    description: One row per city and snapshot.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    data_tests:
      - grain:
          name: city_market_grain
          description: Each snapshot of a city has one row.
          arguments: {columns: [city, snapshot_date], scope: changed_cities}
    columns:
      - *city
      - *snapshot_date
      - *looks_partial
      - *currency
      - *price_basis
      - &listings {name: listings, data_type: bigint, description: Listings.}
      - &short_let_homes {name: short_let_homes, data_type: bigint, description: '{{ doc("short_let_homes") }}'}
      - &entire_homes {name: entire_homes, data_type: bigint, description: Listings that are an entire home.}
      - &private_rooms {name: private_rooms, data_type: bigint, description: Listings that are a private room.}
      - &shared_rooms {name: shared_rooms, data_type: bigint, description: Listings that are a shared room.}
      - &hotel_rooms {name: hotel_rooms, data_type: bigint, description: Listings that are a hotel room.}
      - &priced_listings {name: priced_listings, data_type: bigint, description: Listings with a price that is no outlier.}
      - &price_outliers
        name: price_outliers
        data_type: bigint
        description: Listings with `price_is_outlier`. No median, index, revenue or share of revenue includes them.
      - &median_price
        name: median_price
        data_type: decimal(18, 2)
        description: The median of the `priced_listings`, per night, in `currency`.
      - &price_index
        name: price_index
        data_type: decimal(18, 1)
        description: >-
          Same-listing prices, 100 at `price_index_since`. Each step is the geometric mean of the changes under
          fourfold.
      - &price_index_since
        name: price_index_since
        data_type: date
        description: >-
          Where the index began. It begins again at a change of basis or currency, or with under 5 matched listings.
      - &matched_listings
        name: matched_listings
        data_type: bigint
        description: Listings behind the index's last step.
      - &market_estimated_nights
        name: estimated_nights
        data_type: bigint
        description: The sum of the listings' estimates for the last year.
      - &market_estimated_revenue
        name: estimated_revenue
        data_type: decimal(28, 2)
        description: The same, of the `priced_listings`, in `currency`.
      - &short_let_homes_over_90_nights
        name: short_let_homes_over_90_nights
        data_type: bigint
        description: >-
          Entire homes with a minimum stay under `short_let_under_nights`, or none, that are estimated to be let for
          more than 90 nights. This is the figure to set against a cap on short lets.
      - *short_let_under_nights
      - &entire_homes_over_90_nights
        name: entire_homes_over_90_nights
        data_type: bigint
        description: The same with any minimum stay, so with homes let by the month. This is Inside Airbnb's figure.
      - &commercial_homes {name: commercial_homes, data_type: bigint, description: '{{ doc("commercial_homes") }}'}
      - &minimum_1_to_6_nights
        name: minimum_1_to_6_nights
        data_type: bigint
        description: Listings with a minimum stay under 7 nights.
      - &minimum_7_to_27_nights
        name: minimum_7_to_27_nights
        data_type: bigint
        description: Listings with a minimum stay of 7 to 27 nights.
      - &minimum_28_to_29_nights
        name: minimum_28_to_29_nights
        data_type: bigint
        description: Listings with a minimum stay of 28 or 29 nights.
      - &minimum_30_nights_or_more
        name: minimum_30_nights_or_more
        data_type: bigint
        description: Listings with a minimum stay of 30 nights or more.
      - &short_term
        name: short_term
        data_type: bigint
        description: Listings with a minimum stay under the city's threshold; null if that is unknown.
      - &license_blank
        name: license_blank
        data_type: bigint
        description: Listings whose licence field is empty. That alone breaks no rule.
      - &license_no_number
        name: license_no_number
        data_type: bigint
        description: Listings whose field has text but no local number, such as `n/a` or only a provincial number.
      - &license_exempt
        name: license_exempt
        data_type: bigint
        description: Listings whose field claims an exemption from the local licence.
      - &license_pending
        name: license_pending
        data_type: bigint
        description: Listings whose field says that it is pending.
      - &license_given
        name: license_given
        data_type: bigint
        description: Listings that give a local number or say that they are approved, unverified.
      - &license_shared
        name: license_shared
        data_type: bigint
        description: Listings whose licence number another in the city has too, as a building's units rightly may.
      - &unlicensed_short_term
        name: unlicensed_short_term
        data_type: bigint
        description: >-
          Short-term listings whose field is blank or has no number; null unless the city is known to require a licence,
          and its threshold too.
      - &multi_host_listings
        name: multi_host_listings
        data_type: bigint
        description: Listings whose host has another in the city.
      - &multi_host_revenue_share
        name: multi_host_revenue_share
        data_type: decimal(18, 4)
        description: Their share of `estimated_revenue`, 0 to 1.
      - &compared_with
        name: compared_with
        data_type: date
        description: The complete snapshot before; null for the first, and for one that looks partial.
      - &listings_before
        name: listings_before
        data_type: bigint
        description: Listings then. With those that arrived and returned, less those that left, they make `listings`.
      - &listings_arrived
        name: listings_arrived
        data_type: bigint
        description: Listings first seen since then. For a neighbourhood, also those that came from another.
      - &listings_found_late
        name: listings_found_late
        data_type: bigint
        description: >-
          The part of `listings_arrived` that had a review before `compared_with`, and so was there but not scraped. A
          summary file has only the last review, so its count is too low.
      - &listings_returned
        name: listings_returned
        data_type: bigint
        description: Listings that were absent then, but seen earlier.
      - &listings_left
        name: listings_left
        data_type: bigint
        description: Listings that were there then, and are gone. For a neighbourhood, also those that went to another.

  - name: neighbourhood_market
    description: One row per neighbourhood and snapshot.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    data_tests:
      - grain:
          name: neighbourhood_market_grain
          description: Each neighbourhood has one row in a snapshot.
          arguments: {columns: [city, neighbourhood, snapshot_date], scope: changed_cities}
    columns:
      - *city
      - *neighbourhood
      - *snapshot_date
      - *looks_partial
      - *currency
      - *price_basis
      - *listings
      - *short_let_homes
      - *entire_homes
      - *private_rooms
      - *shared_rooms
      - *hotel_rooms
      - *priced_listings
      - *price_outliers
      - *median_price
      - *price_index
      - *price_index_since
      - *matched_listings
      - *market_estimated_nights
      - *market_estimated_revenue
      - *short_let_homes_over_90_nights
      - *short_let_under_nights
      - *entire_homes_over_90_nights
      - *commercial_homes
      - *minimum_1_to_6_nights
      - *minimum_7_to_27_nights
      - *minimum_28_to_29_nights
      - *minimum_30_nights_or_more
      - *short_term
      - *license_blank
      - *license_no_number
      - *license_exempt
      - *license_pending
      - *license_given
      - *license_shared
      - *unlicensed_short_term
      - *multi_host_listings
      - *multi_host_revenue_share
      - *compared_with
      - *listings_before
      - *listings_arrived
      - *listings_found_late
      - *listings_returned
      - *listings_left
      - &arrived_from_other_neighbourhoods
        name: arrived_from_other_neighbourhoods
        data_type: bigint
        description: The part of `listings_arrived` that was elsewhere in the city, as when a position is corrected.
      - &left_for_other_neighbourhoods
        name: left_for_other_neighbourhoods
        data_type: bigint
        description: The part of `listings_left` that is still elsewhere in the city.

  - name: segment_market
    description: >-
      One row per place, segment and snapshot in which it has listings, with the measures of `city_market` but for
      turnover. Places and segments overlap, so choose one `place_kind`, one `room_type` and one `stay`. It is quickest
      with those and `city` in the WHERE.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    data_tests:
      - grain:
          name: segment_market_grain
          description: Each place has one stored row in a snapshot. A load does not work out the others.
          config: {where: is_stored}
          arguments: {columns: [city, place_kind, place, room_type, stay, snapshot_date], scope: changed_newest_snapshots}
    columns:
      - *city
      - {name: place_kind, data_type: varchar, description: "`city`, `district` or `neighbourhood`."}
      - {name: place, data_type: varchar, description: "The city's slug, or the district's or neighbourhood's name."}
      - {name: room_type, data_type: varchar, description: "A room type, or `all`."}
      - {name: stay, data_type: varchar, description: "`short` or `long`, as in `fact_listing_snapshot`, or `all`."}
      - name: is_stored
        data_type: boolean
        description: True for a whole city or neighbourhood. The other rows are worked out when they are read.
      - *snapshot_date
      - *looks_partial
      - *currency
      - *price_basis
      - *listings
      - *short_let_homes
      - *entire_homes
      - *private_rooms
      - *shared_rooms
      - *hotel_rooms
      - *priced_listings
      - *price_outliers
      - *median_price
      - *price_index
      - *price_index_since
      - *matched_listings
      - *market_estimated_nights
      - *market_estimated_revenue
      - *short_let_homes_over_90_nights
      - *short_let_under_nights
      - *entire_homes_over_90_nights
      - *commercial_homes
      - *minimum_1_to_6_nights
      - *minimum_7_to_27_nights
      - *minimum_28_to_29_nights
      - *minimum_30_nights_or_more
      - *short_term
      - *license_blank
      - *license_no_number
      - *license_exempt
      - *license_pending
      - *license_given
      - *license_shared
      - *unlicensed_short_term
      - *multi_host_listings
      - *multi_host_revenue_share

  - name: review_activity
    description: >-
      One row per neighbourhood and month in which reviews were written. Years before the first snapshot count only
      listings that survived to it.
    config:
      meta:
        partition_expr: {city: city}
    data_tests:
      - grain:
          name: review_activity_grain
          description: Each neighbourhood has one row for a month.
          arguments: {columns: [city, neighbourhood, month], scope: changed_cities}
    columns:
      - *city
      - *neighbourhood
      - {name: month, data_type: date, description: Its first day.}
      - {name: reviews, data_type: bigint, description: "Reviews ever seen, vanished ones included."}
      - name: found_by_a_wider_scrape
        data_type: bigint
        description: Those of listings that were found late by a scrape that widened. Leave them out of a trend.
      - name: comparable_listings
        data_type: bigint
        description: How many listings the other reviews are of.
      - name: vanished
        data_type: bigint
        description: Those missing from the latest complete snapshot that has reviews.
      - name: is_complete
        data_type: boolean
        description: Whether the month had ended by that snapshot. If not, its count is too low.

  - name: int_snapshots
    description: Snapshots with their currency and their city's rules.

  - name: int_listings
    description: Listings with what is known of their snapshot and their price.

  - name: int_price_checks
    description: One row per listing and snapshot in which its price is absurd.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    columns:
      - {name: partition_id, data_type: bigint, description: The partition that holds the snapshot.}
      - *city
      - *snapshot_date
      - *listing_id
      - name: most_for_a_night
        data_type: decimal(18, 2)
        description: If the price is far above the listing's own in other snapshots, the limit for its calendar too.

  - name: int_calendar_runs
    description: Runs of nights with the same values, with prices sorted by what the calendar can support.

  - name: int_reviews
    description: Each review as last seen.

  - name: int_listing_sightings
    description: >-
      One row per listing for each host, place and set of columns that it was sent with. A load adds to it, and so
      need not read the earlier snapshots.
    config:
      meta:
        partition_expr: {city: city}
    columns:
      - *city
      - *listing_id
      - *host_id
      - *neighbourhood
      - *neighbourhood_group
      - *first_seen
      - *last_seen
      - {name: reviewed_by, data_type: date, description: The earliest day by which it is known to have had a review.}

  - name: int_city_hosts
    description: One row per city and host, as last seen there.
    config:
      meta:
        partition_expr: {city: city}
    columns:
      - *city
      - *host_id
      - *host_name
      - *host_since
      - *host_is_superhost
      - *host_response_rate_pct
      - *host_acceptance_rate_pct
      - *first_seen
      - *last_seen
      - *host_carried_from

  - name: int_review_sightings
    description: One row per city and review, with the first and last snapshot that held it.
    config:
      meta:
        partition_expr: {city: city}
    columns:
      - *city
      - *review_id
      - *listing_id
      - *date_time
      - *first_seen
      - *last_seen
      - {name: text_tag, data_type: bigint, description: Tells which of its versions it had when last seen.}

  - name: int_snapshot_pairs
    description: One row per snapshot, with the earlier ones that it is compared with.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    columns:
      - *city
      - *snapshot_date
      - *looks_partial
      - *currency
      - *price_basis
      - {name: short_term_nights, data_type: bigint, description: As in `dim_snapshot`.}
      - *short_let_under_nights
      - {name: requires_license, data_type: boolean, description: As in `dim_snapshot`.}
      - *compared_with
      - &priced_before {name: priced_before, data_type: date, description: The last earlier snapshot with prices.}
      - {name: steps_stamp, data_type: varchar, description: "Like `stamp`, but without the verdicts on prices."}
      - &stamp
        name: stamp
        data_type: varchar
        description: A hash of all that the snapshot's figures rest on. Its rows are made again when this changes.

  - name: int_listing_steps
    description: One row per listing and snapshot, and one more where it has just left, with what the marts count.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    columns:
      - *city
      - *snapshot_date
      - *listing_id
      - &step_neighbourhood {name: neighbourhood, data_type: varchar, description: The listing's neighbourhood; empty if it has none.}
      - &step_step
        name: step
        data_type: varchar
        description: >-
          `stayed`, `arrived`, `returned` or `left`, since the snapshot that this one is compared with. A listing that
          changed neighbourhood has two rows, `moved_in` and `moved_out`.
      - &step_is_found_late {name: is_found_late, data_type: boolean, description: Whether it counts in `listings_found_late`.}
      - *district
      - *stay
      - *room_type
      - *price
      - *price_is_outlier
      - *minimum_nights
      - *license_status
      - &step_license_is_shared
        name: license_is_shared
        data_type: boolean
        description: Whether another listing in the snapshot has the same licence number.
      - *estimated_nights
      - *estimated_revenue
      - &step_host_listings {name: host_listings, data_type: bigint, description: The host's listings in the snapshot.}
      - &step_host_entire_homes {name: host_entire_homes, data_type: bigint, description: Those of them that are an entire home.}
      - &step_is_short_term {name: is_short_term, data_type: boolean, description: Whether the minimum stay is under the city's threshold.}
      - &step_is_short_let_home
        name: is_short_let_home
        data_type: boolean
        description: Whether it is an entire home with a minimum stay under `short_let_under_nights`, or none.
      - &step_is_unlicensed
        name: is_unlicensed
        data_type: boolean
        description: Whether it is short-term and shows no licence, in a city that requires one.
      - &step_log_price_change
        name: log_price_change
        data_type: double precision
        description: The natural logarithm of its price over its price in the last priced snapshot.

  - name: int_sent_steps
    description: The rows of `int_listing_steps` as they are stored, with the absurd prices still among them.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    columns:
      - *city
      - *snapshot_date
      - *listing_id
      - *step_neighbourhood
      - *step_step
      - *step_is_found_late
      - *district
      - *stay
      - *room_type
      - {name: price, data_type: "decimal(18, 2)", description: "Per night, even if it is absurd."}
      - *minimum_nights
      - *license_status
      - *step_license_is_shared
      - *estimated_nights
      - *step_host_listings
      - *step_host_entire_homes
      - *step_is_short_term
      - *step_is_short_let_home
      - *step_is_unlicensed
      - *step_log_price_change
      - *priced_before
      - *stamp

  - name: int_markets
    description: One row per market and snapshot, where a market is a whole city or one neighbourhood.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    columns:
      - *city
      - name: is_whole_city
        data_type: boolean
        description: Whether the row is the city's, and not a neighbourhood's.
      - {name: area, data_type: varchar, description: The neighbourhood; empty for the whole city or for none.}
      - *snapshot_date
      - *looks_partial
      - *currency
      - *price_basis
      - *listings
      - *short_let_homes
      - *entire_homes
      - *private_rooms
      - *shared_rooms
      - *hotel_rooms
      - *priced_listings
      - *price_outliers
      - *median_price
      - {name: log_price_change, data_type: double precision, description: The mean over its matched listings.}
      - *matched_listings
      - *market_estimated_nights
      - *market_estimated_revenue
      - *short_let_homes_over_90_nights
      - *short_let_under_nights
      - *entire_homes_over_90_nights
      - *commercial_homes
      - *minimum_1_to_6_nights
      - *minimum_7_to_27_nights
      - *minimum_28_to_29_nights
      - *minimum_30_nights_or_more
      - *short_term
      - *license_blank
      - *license_no_number
      - *license_exempt
      - *license_pending
      - *license_given
      - *license_shared
      - *unlicensed_short_term
      - *multi_host_listings
      - *multi_host_revenue_share
      - *compared_with
      - *listings_before
      - *listings_arrived
      - *listings_found_late
      - *listings_returned
      - *listings_left
      - *arrived_from_other_neighbourhoods
      - *left_for_other_neighbourhoods
      - *stamp
      - *neighbourhood
