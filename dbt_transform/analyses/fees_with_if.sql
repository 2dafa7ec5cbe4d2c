-- Fees per month. Add --vars '{with_cancelled: true}' to count those of cancelled bookings too.
select
    date_trunc('month', booking_date) as month,
    currency,
    sum(cleaning_fee) as cleaning_fees,
    sum(service_fee) as service_fees
from {{ ref('obt') }}
where
    status_kind = 'stay'
    {% if var('with_cancelled', false) %}
        or is_cancelled
    {% endif %}
group by 1, 2
order by 1, 2
