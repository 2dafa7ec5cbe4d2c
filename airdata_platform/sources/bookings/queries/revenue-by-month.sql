-- Revenue, nights and average daily rate of the stays, per month of booking.
select month, bookings, cancelled, nights, revenue, average_daily_rate, currency
from revenue_by_month
order by month, currency
