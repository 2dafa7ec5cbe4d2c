-- Revenue, nights and average daily rate per listing.
select listing_id, city, bookings, cancelled, nights, revenue, average_daily_rate
from revenue_by_listing
order by revenue desc, listing_id
