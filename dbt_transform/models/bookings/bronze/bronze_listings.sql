{{ config(unique_key='listing_id') }}

{{ distinct_versions('listings') }}
