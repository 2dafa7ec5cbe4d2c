-- Reviews per month, with those that have since vanished from the site.
select month, cast(sum(reviews) as bigint) as reviews, cast(sum(vanished) as bigint) as vanished
from review_activity
where city = :city and (cast(:neighbourhood as varchar) is null or neighbourhood = :neighbourhood)
group by month
order by month
