{#
    SQL condition: a ray from the point to the east crosses the edge, whose south end comes first. A point is inside a
    boundary if its ray crosses it an odd number of times. One on the line between two shapes is in exactly one.
#}
{% macro ray_crosses(point, edge) -%}
    {{ point }}.latitude >= {{ edge }}.from_latitude
    and {{ point }}.latitude < {{ edge }}.to_latitude
    and ({{ point }}.longitude - {{ edge }}.from_longitude) * ({{ edge }}.to_latitude - {{ edge }}.from_latitude)
    < ({{ edge }}.to_longitude - {{ edge }}.from_longitude) * ({{ point }}.latitude - {{ edge }}.from_latitude)
{%- endmacro %}

{#
    CTEs that find Inside Airbnb's neighbourhoods, as last drawn, around `points`. That relation has `latitude`,
    `longitude` and its `keys`. The last CTE is `in_neighbourhoods`, with the keys, `city` and `neighbourhood`.
#}
{% macro neighbourhoods_around(points, keys) %}
drawn as (
    select
        partition_id,
        city,
        snapshot_date,
        neighbourhood,
        west,
        south,
        east,
        north,
        row_number() over (partition by city, neighbourhood order by snapshot_date desc) as age
    from {{ source('airbnb', 'neighbourhoods') }}
    where has_boundary
),

candidates as (
    select
        drawn.partition_id,
        drawn.city,
        drawn.snapshot_date,
        drawn.neighbourhood,
        {% for key in keys %}points.{{ key }}, {% endfor %}
        points.latitude,
        points.longitude
    from drawn
    inner join {{ points }} as points
        on
            points.latitude between drawn.south and drawn.north
            and points.longitude between drawn.west and drawn.east
    where drawn.age = 1
),

in_neighbourhoods as (
    select
        {% for key in keys %}candidates.{{ key }}, {% endfor %}
        candidates.city,
        candidates.neighbourhood
    from candidates
    inner join {{ source('airbnb', 'boundary_edges') }} as edges
        on
            candidates.partition_id = edges.partition_id
            and candidates.snapshot_date = edges.snapshot_date
            and candidates.neighbourhood = edges.neighbourhood
    where {{ ray_crosses('candidates', 'edges') }}
    group by {% for key in keys %}candidates.{{ key }}, {% endfor %}candidates.city, candidates.neighbourhood
    having mod(count(*), 2) = 1
)
{% endmacro %}
