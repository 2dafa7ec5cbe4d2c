{{ config(materialized='ephemeral') }}

select
    snapshots.*,
    snapshots.snapshot_date = max(snapshots.snapshot_date) over (partition by snapshots.city) as is_newest
from {{ source('airbnb', 'snapshots') }} as snapshots
