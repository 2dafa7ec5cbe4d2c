places as (
    select location_key, location_id from dim_location
    where
        (cast(:location as bigint) is null or location_id = :location)
        and (cast(:city as varchar) is null or city = :city)
        and (cast(:state as varchar) is null or state = :state)
        and (cast(:country as varchar) is null or country_code = :country)
),
