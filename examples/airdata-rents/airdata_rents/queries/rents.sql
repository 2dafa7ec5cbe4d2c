-- The median monthly rent of a city, by year.
select year, median_rent from city_rent where city = :city order by year
