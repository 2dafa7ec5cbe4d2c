{# Fails unless the sum of `column`, which counts rows of `to`, equals the number of rows there. #}
{% test adds_up(model, column, to) %}
    with counted as (
        select coalesce(sum({{ column }}), 0) as total from {{ model }}
    ),

    expected as (
        select count(*) as total from {{ to }}
    )

    select counted.total as counted, expected.total as expected
    from counted
    cross join expected
    where counted.total != expected.total
{% endtest %}
