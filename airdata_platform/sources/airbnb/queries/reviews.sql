-- Reviews per month, with those that have since vanished from the site. The last month is seldom complete.
select month, cast(sum(reviews) as bigint) as reviews, cast(sum(vanished) as bigint) as vanished, is_complete
from review_activity
where city = :city and (cast(:neighbourhood as varchar) is null or neighbourhood = :neighbourhood)
group by month, is_complete
order by month
