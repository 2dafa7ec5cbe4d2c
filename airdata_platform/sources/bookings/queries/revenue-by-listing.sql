-- Revenue, nights and average daily rate per listing.
select listing_id, listing_name, city, bookings, cancelled, nights, revenue, average_daily_rate, currency
from revenue_by_listing
order by currency, revenue desc, listing_id
