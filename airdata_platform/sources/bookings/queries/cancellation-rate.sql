-- The share of bookings that were cancelled, per month of booking.
select month, bookings, cancelled, cancellation_rate
from revenue_by_month
order by month
