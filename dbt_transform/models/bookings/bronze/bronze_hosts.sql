{{ config(unique_key='host_id') }}

{{ distinct_versions('hosts') }}
