-- Nights per month, with a column for each price tag.
select
    date_trunc('month', booking_date) as month
    {% for band in ['low', 'medium', 'high'] %}
        , sum(case when price_per_night_tag = '{{ band }}' then nights_booked else 0 end) as {{ band }}_nights
    {% endfor %}
from {{ ref('obt') }}
where status_kind = 'stay'
group by 1
order by 1
