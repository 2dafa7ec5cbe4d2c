models:
  - name: city_rent
    description: One row per city and year, with the median rent of a home for a month.
    data_tests:
      - grain:
          name: city_rent_grain
          description: Each city has one rent a year.
          arguments: {columns: [city, year]}
  - name: nights_to_match_rent
    description: One row per snapshot, with the nights at the median price that earn a month's median rent.
