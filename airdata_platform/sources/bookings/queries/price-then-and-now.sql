-- Each listing's price when it was booked, against its price now.
select listing_id, bookings, bookings_assumed, mean_price_at_booking, price_now, price_change
from price_then_and_now
order by listing_id
