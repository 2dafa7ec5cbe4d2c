# Generated from airdata_platform/sources/bookings/tables.py by `make generated`.
sources:
- name: staging
  description: The operator's own records.
  schema: '{{ env_var(''AIRDATA_SCHEMA_PREFIX'', '''') }}landing'
  tables:
  - name: bookings
    identifier: bookings_bookings
    description: Every delivered row of bookings.
    config:
      meta:
        dagster:
          asset_key:
          - landing
          - bookings_bookings
    columns:
    - name: booking_id
      description: The operator's id of the booking.
    - name: listing_id
      description: The listing that was booked.
    - name: booking_date
      description: The day of the booking.
    - name: nights_booked
      description: The length of the stay.
    - name: booking_amount
      description: Per night, or for the stay after `--amount-is total`.
    - name: cleaning_fee
      description: The cleaning fee.
    - name: service_fee
      description: The service fee.
    - name: booking_status
      description: Such as `confirmed` or `cancelled`.
    - name: created_at
      description: When this version of the row was made, in UTC.
    - name: delivery
      description: The delivery's number.
    - name: row_in_delivery
      description: The row's place in it.
    - name: partition_id
      description: The partition that holds the row.
  - name: hosts
    identifier: bookings_hosts
    description: Every delivered row of hosts.
    config:
      meta:
        dagster:
          asset_key:
          - landing
          - bookings_hosts
    columns:
    - name: host_id
      description: The operator's id of the host.
    - name: host_name
      description: The host's name.
    - name: host_since
      description: When the host joined.
    - name: is_superhost
      description: Whether the host is a superhost.
    - name: response_rate
      description: Enquiries answered.
    - name: created_at
      description: When this version of the row was made, in UTC.
    - name: delivery
      description: The delivery's number.
    - name: row_in_delivery
      description: The row's place in it.
    - name: partition_id
      description: The partition that holds the row.
  - name: listings
    identifier: bookings_listings
    description: Every delivered row of listings.
    config:
      meta:
        dagster:
          asset_key:
          - landing
          - bookings_listings
    columns:
    - name: listing_id
      description: The operator's id of the listing.
    - name: host_id
      description: Its host.
    - name: property_type
      description: The kind of property.
    - name: room_type
      description: What of it is let.
    - name: city
      description: Its city.
    - name: country
      description: Its country.
    - name: accommodates
      description: Guests.
    - name: bedrooms
      description: Bedrooms.
    - name: bathrooms
      description: Bathrooms; a half counts as 0.5.
    - name: price_per_night
      description: The listing's nightly price.
    - name: created_at
      description: When this version of the row was made, in UTC.
    - name: delivery
      description: The delivery's number.
    - name: row_in_delivery
      description: The row's place in it.
    - name: partition_id
      description: The partition that holds the row.
