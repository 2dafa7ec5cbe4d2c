{{ config(materialized='ephemeral') }}

with snapshots as (
    select * from {{ ref('int_dated_snapshots') }}
),

settings as (
    select
        scope as city,
        max(case when name = 'stay_nights' then setting end) as stay_nights,
        max(case when name = 'short_term_nights' then setting end) as short_term_nights,
        max(case when name = 'requires_license' then setting end) as requires_license
    from {{ source('bookkeeping', 'settings') }}
    where source = 'airbnb'
    group by scope
),

-- A setting named `looks_partial DATE`. The case repeats the filter because a warehouse may cast before it filters.
verdicts as (
    select
        scope as city,
        cast(case when name like 'looks_partial %' then split_part(name, ' ', 2) end as date) as snapshot_date,
        max(setting) as setting
    from {{ source('bookkeeping', 'settings') }}
    where source = 'airbnb' and name like 'looks_partial %'
    group by scope, name
),

-- The rules that Inside Airbnb gave with each snapshot. They describe the city, so the latest apply to all snapshots.
from_the_site as (
    select
        city,
        stay_nights,
        short_term_nights,
        requires_license,
        row_number() over (partition by city order by snapshot_date desc) as age
    from snapshots
    where stay_nights is not null or short_term_nights is not null or requires_license is not null
)

select
    snapshots.partition_id,
    snapshots.city,
    snapshots.snapshot_date,
    snapshots.listings,
    snapshots.listings_form,
    snapshots.latitude,
    snapshots.longitude,
    snapshots.country_code,
    snapshots.currency,
    snapshots.price_basis,
    snapshots.calendar_prices,
    snapshots.calendar_nights,
    snapshots.calendar_orphans,
    snapshots.reviews,
    snapshots.is_newest,
    {{ rounded('coalesce(cast(settings.stay_nights as double precision), from_the_site.stay_nights, 3)') }}
        as stay_nights,
    coalesce(cast(settings.short_term_nights as bigint), from_the_site.short_term_nights) as short_term_nights,
    coalesce(settings.requires_license = 'true', from_the_site.requires_license) as requires_license,
    verdicts.setting = 'true' as partial_by_setting
from snapshots
left join settings on snapshots.city = settings.city
left join verdicts on snapshots.city = verdicts.city and snapshots.snapshot_date = verdicts.snapshot_date
left join from_the_site on snapshots.city = from_the_site.city and from_the_site.age = 1
