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
      data_type: varchar
      description: The operator's id of the booking.
    - name: listing_id
      data_type: bigint
      description: The listing that was booked.
    - name: booking_date
      data_type: date
      description: The day of the booking.
    - name: nights_booked
      data_type: bigint
      description: The length of the stay.
    - name: booking_amount
      data_type: decimal(18, 2)
      description: Per night, or for the stay after `--amount-is total`.
    - name: cleaning_fee
      data_type: decimal(18, 2)
      description: The cleaning fee.
    - name: service_fee
      data_type: decimal(18, 2)
      description: The service fee.
    - name: booking_status
      data_type: varchar
      description: Such as `confirmed` or `cancelled`.
    - name: created_at
      data_type: timestamp
      description: When this version of the row was made, in UTC.
    - name: delivery
      data_type: bigint
      description: The delivery's number.
    - name: row_in_delivery
      data_type: bigint
      description: The row's place in it.
    - name: partition_id
      data_type: bigint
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
      data_type: bigint
      description: The operator's id of the host.
    - name: host_name
      data_type: varchar
      description: The host's name.
    - name: host_since
      data_type: date
      description: When the host joined.
    - name: is_superhost
      data_type: boolean
      description: Whether the host is a superhost.
    - name: response_rate
      data_type: double precision
      description: Enquiries answered.
    - name: created_at
      data_type: timestamp
      description: When this version of the row was made, in UTC.
    - name: delivery
      data_type: bigint
      description: The delivery's number.
    - name: row_in_delivery
      data_type: bigint
      description: The row's place in it.
    - name: partition_id
      data_type: bigint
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
      data_type: bigint
      description: The operator's id of the listing.
    - name: host_id
      data_type: bigint
      description: Its host.
    - name: property_type
      data_type: varchar
      description: The kind of property.
    - name: room_type
      data_type: varchar
      description: What of it is let.
    - name: city
      data_type: varchar
      description: Its city.
    - name: country
      data_type: varchar
      description: Its country.
    - name: accommodates
      data_type: bigint
      description: Guests.
    - name: bedrooms
      data_type: bigint
      description: Bedrooms.
    - name: bathrooms
      data_type: double precision
      description: Bathrooms; a half counts as 0.5.
    - name: price_per_night
      data_type: decimal(18, 2)
      description: The listing's nightly price.
    - name: created_at
      data_type: timestamp
      description: When this version of the row was made, in UTC.
    - name: delivery
      data_type: bigint
      description: The delivery's number.
    - name: row_in_delivery
      data_type: bigint
      description: The row's place in it.
    - name: partition_id
      data_type: bigint
      description: The partition that holds the row.
