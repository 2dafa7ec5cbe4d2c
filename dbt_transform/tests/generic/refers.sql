{# Fails for each combination of `columns` that holds no null and is missing from `to`. `scope` is as in `grain`. #}
{% test refers(model, to, columns, scope=none) %}
    with keys as (
        select distinct {{ columns | join(', ') }}
        from {{ model }}
        where {{ scope_condition(scope) }}{% for column in columns %} and {{ column }} is not null{% endfor %}
    )

    select keys.*
    from keys
    left join {{ to }} as parent
        on {% for column in columns %}keys.{{ column }} = parent.{{ column }}{{ ' and ' if not loop.last }}{% endfor %}
    where parent.{{ columns[0] }} is null
{% endtest %}
