-- Revenue, nights and average daily rate per month of booking, without cancelled bookings.
select month, bookings, cancelled, nights, revenue, average_daily_rate
from revenue_by_month
order by month
