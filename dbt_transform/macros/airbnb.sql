{# What dim_listing and dim_listing_ever say of a listing. #}
{% macro listing_attributes() -%}
    name, host_id, neighbourhood, neighbourhood_group, latitude, longitude, property_type, room_type, accommodates,
    bathrooms, bedrooms, beds, amenities, price, currency, price_basis, minimum_nights, maximum_nights,
    availability_365, number_of_reviews, number_of_reviews_ltm, first_review, last_review, rating, rating_accuracy,
    rating_cleanliness, rating_checkin, rating_communication, rating_location, rating_value, license, instant_bookable
{%- endmacro %}
