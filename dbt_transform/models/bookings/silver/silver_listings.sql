{{ config(unique_key='listing_id') }}

{{ newest_versions('listings', ref('bronze_listings')) }}
