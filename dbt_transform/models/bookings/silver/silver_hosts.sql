{{ config(unique_key='host_id') }}

{{ newest_versions('hosts', ref('bronze_hosts')) }}
