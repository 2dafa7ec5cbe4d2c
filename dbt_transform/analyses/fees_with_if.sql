-- Fees per month. Add --vars '{with_cancelled: true}' to count those of cancelled bookings too.
select
    date_trunc('month', booking_date) as month,
    sum(cleaning_fee) as cleaning_fees,
    sum(service_fee) as service_fees
from {{ ref('obt') }}
{% if not var('with_cancelled', false) %}
    where not is_cancelled
{% endif %}
group by 1
order by 1
