-- Nights, revenue and average daily rate per month of stay, with the occupancy of all listings in that month.
with months as (
    select month from revenue_by_stay_month
    union
    select month from occupancy_by_month
)

select
    months.month,
    coalesce(earned.stays, 0) as stays,
    coalesce(earned.nights, 0) as nights,
    case when earned.month is null then 0 else earned.revenue end as revenue,
    earned.average_daily_rate,
    earned.currency,
    occupied.listings,
    occupied.occupancy
from months
left join revenue_by_stay_month as earned on months.month = earned.month
left join occupancy_by_month as occupied on months.month = occupied.month
order by months.month, earned.currency
