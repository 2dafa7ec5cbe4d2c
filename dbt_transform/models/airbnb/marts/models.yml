models:
  - name: city_market
    description: One row per city and snapshot.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    columns:
      - {name: city, description: '{{ doc("city") }}'}
      - {name: snapshot_date, description: '{{ doc("snapshot_date") }}'}
      - name: looks_partial
        description: "As in `dim_snapshot`."
      - {name: currency, description: '{{ doc("currency") }}'}
      - {name: price_basis, description: '{{ doc("price_basis") }}'}
      - name: listings
        description: Listings.
      - name: entire_homes
        description: Listings that are an entire home.
      - name: private_rooms
        description: Listings that are a private room.
      - name: shared_rooms
        description: Listings that are a shared room.
      - name: hotel_rooms
        description: Listings that are a hotel room.
      - name: priced_listings
        description: Listings with a price.
      - name: median_price
        description: "Their median per night, in `currency`."
      - name: price_index
        description: >-
          Same-listing prices, 100 at `price_index_since`. Each step is the geometric mean of the changes under
          fourfold.
      - name: price_index_since
        description: >-
          Where the index began. It begins again at a change of basis or currency, or with under 5 matched listings.
      - name: matched_listings
        description: "Listings behind the index's last step."
      - name: estimated_nights
        description: "The sum of the listings' estimates for the last year."
      - name: estimated_revenue
        description: "The same, of the listings that have a price, in `currency`."
      - name: entire_homes_over_90_nights
        description: Entire homes estimated to be let for more than 90 nights.
      - name: minimum_1_to_6_nights
        description: Listings with a minimum stay under 7 nights.
      - name: minimum_7_to_27_nights
        description: Listings with a minimum stay of 7 to 27 nights.
      - name: minimum_28_to_29_nights
        description: Listings with a minimum stay of 28 or 29 nights.
      - name: minimum_30_nights_or_more
        description: Listings with a minimum stay of 30 nights or more.
      - name: short_term
        description: "Listings with a minimum stay under the city's threshold; null if that is unknown."
      - name: license_blank
        description: Listings whose licence field is empty. That alone breaks no rule.
      - name: license_exempt
        description: Listings whose field claims an exemption.
      - name: license_pending
        description: Listings whose field says that it is pending.
      - name: license_given
        description: Listings with any other text there, unverified.
      - name: license_shared
        description: >-
          Listings whose licence number another in the city has too, as a building's units rightly may.
      - name: unlicensed_short_term
        description: >-
          Short-term listings with an empty field; null unless the city is known to require a licence, and its
          threshold too.
      - name: multi_host_listings
        description: Listings whose host has another in the city.
      - name: multi_host_revenue_share
        description: "Their share of `estimated_revenue`, 0 to 1."
      - name: compared_with
        description: The complete snapshot before; null for the first, and for one that looks partial.
      - name: listings_arrived
        description: Listings first seen since then.
      - name: listings_returned
        description: Listings that were absent then, but seen earlier.
      - name: listings_left
        description: Listings that were there then, and are gone.

  - name: neighbourhood_market
    description: One row per neighbourhood and snapshot.
    config:
      meta:
        partition_expr: {city: city, month: snapshot_date}
    data_tests:
      - grain:
          name: neighbourhood_market_grain
          arguments: {columns: [city, neighbourhood, snapshot_date], scope: changed_cities}
    columns:
      - {name: city, description: '{{ doc("city") }}'}
      - {name: neighbourhood, description: '{{ doc("neighbourhood") }}'}
      - {name: snapshot_date, description: '{{ doc("snapshot_date") }}'}
      - name: looks_partial
        description: "As in `dim_snapshot`."
      - {name: currency, description: '{{ doc("currency") }}'}
      - {name: price_basis, description: '{{ doc("price_basis") }}'}
      - name: listings
        description: Listings.
      - name: entire_homes
        description: Listings that are an entire home.
      - name: private_rooms
        description: Listings that are a private room.
      - name: shared_rooms
        description: Listings that are a shared room.
      - name: hotel_rooms
        description: Listings that are a hotel room.
      - name: priced_listings
        description: Listings with a price.
      - name: median_price
        description: "Their median per night, in `currency`."
      - name: price_index
        description: >-
          Same-listing prices, 100 at `price_index_since`. Each step is the geometric mean of the changes under
          fourfold.
      - name: price_index_since
        description: >-
          Where the index began. It begins again at a change of basis or currency, or with under 5 matched listings.
      - name: matched_listings
        description: "Listings behind the index's last step."
      - name: estimated_nights
        description: "The sum of the listings' estimates for the last year."
      - name: estimated_revenue
        description: "The same, of the listings that have a price, in `currency`."
      - name: entire_homes_over_90_nights
        description: Entire homes estimated to be let for more than 90 nights.
      - name: minimum_1_to_6_nights
        description: Listings with a minimum stay under 7 nights.
      - name: minimum_7_to_27_nights
        description: Listings with a minimum stay of 7 to 27 nights.
      - name: minimum_28_to_29_nights
        description: Listings with a minimum stay of 28 or 29 nights.
      - name: minimum_30_nights_or_more
        description: Listings with a minimum stay of 30 nights or more.
      - name: short_term
        description: "Listings with a minimum stay under the city's threshold; null if that is unknown."
      - name: license_blank
        description: Listings whose licence field is empty. That alone breaks no rule.
      - name: license_exempt
        description: Listings whose field claims an exemption.
      - name: license_pending
        description: Listings whose field says that it is pending.
      - name: license_given
        description: Listings with any other text there, unverified.
      - name: license_shared
        description: >-
          Listings whose licence number another in the city has too, as a building's units rightly may.
      - name: unlicensed_short_term
        description: >-
          Short-term listings with an empty field; null unless the city is known to require a licence, and its
          threshold too.
      - name: multi_host_listings
        description: Listings whose host has another in the city.
      - name: multi_host_revenue_share
        description: "Their share of `estimated_revenue`, 0 to 1."
      - name: compared_with
        description: The complete snapshot before; null for the first, and for one that looks partial.
      - name: listings_arrived
        description: Listings first seen since then.
      - name: listings_returned
        description: Listings that were absent then, but seen earlier.
      - name: listings_left
        description: Listings that were there then, and are gone.

  - name: review_activity
    description: >-
      One row per neighbourhood and month in which reviews were written. Years before the first snapshot count only
      listings that survived to it.
    config:
      meta:
        partition_expr: {city: city}
    columns:
      - {name: city, description: '{{ doc("city") }}'}
      - {name: neighbourhood, description: '{{ doc("neighbourhood") }}'}
      - name: month
        description: Its first day.
      - name: reviews
        description: Reviews ever seen, vanished ones included.
      - name: vanished
        description: Those missing from the latest complete snapshot that has reviews.
