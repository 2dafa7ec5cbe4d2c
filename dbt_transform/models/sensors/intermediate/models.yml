models:
  - name: int_locations
    description: "One row per location, with Nominatim's names where there are any."
