models:
  - name: neighbourhood_air
    description: >-
      One row per neighbourhood and month for which any sensor is held. It uses the outdoor locations inside the
      boundary or, with none, those within 2 km of the listings' centre.
    data_tests:
      - grain:
          name: neighbourhood_air_grain
          arguments: {columns: [city, neighbourhood, month]}
    columns:
      - {name: city, description: '{{ doc("city") }}'}
      - {name: neighbourhood, description: '{{ doc("neighbourhood") }}'}
      - name: month
        description: Its first day.
      - name: pm2_5
        description: Mean PM2.5 of those locations; null with none, in µg/m³.
      - name: pm10
        description: The same for PM10.
      - name: sensors
        description: Locations used.
      - name: sensors_are_inside
        description: Whether they are inside the boundary.
      - name: mean_km
        description: "Their mean distance from the listings' centre."
      - name: coverage
        description: "The share of the month's days that they cover, 0 to 1."
      - name: snapshot_date
        description: The complete snapshot nearest to the month, which may be years from it.
      - name: listings
        description: Listings in that snapshot.
      - name: median_price
        description: Their median per night.
      - {name: currency, description: '{{ doc("currency") }}'}

  - name: listing_sensor
    description: One row per current listing and each of its five nearest outdoor locations within 2 km.
    columns:
      - {name: city, description: '{{ doc("city") }}'}
      - {name: listing_id, description: '{{ doc("listing_id") }}'}
      - {name: location_key, description: '{{ doc("location_key") }}'}
      - name: nearness
        description: 1 for the nearest.
      - name: km
        description: The distance. Airbnb moves a listing by up to 150 m.
      - name: pm2_5
        description: "The location's mean PM2.5 over all its days that count, in µg/m³."
      - name: pm10
        description: The same for PM10.
      - name: days
        description: Those days.
      - name: coverage
        description: Their share of the days held for any location, 0 to 1.

  - name: listing_air
    description: "One row per current listing, with the mean of its rows in `listing_sensor`."
    columns:
      - {name: city, description: '{{ doc("city") }}'}
      - {name: listing_id, description: '{{ doc("listing_id") }}'}
      - name: sensors
        description: Locations within 2 km, at most five.
      - name: nearest_km
        description: The distance to the nearest.
      - name: mean_km
        description: Their mean distance.
      - name: coverage
        description: Their mean coverage.
      - name: pm2_5
        description: Their mean PM2.5; null with none, in µg/m³.
      - name: pm10
        description: The same for PM10.
