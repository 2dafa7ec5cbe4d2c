{# Each combination of `columns` that holds no null is in `to`. #}
{% test refers(model, to, columns, changed=none) %}
    with keys as (
        select distinct {{ columns | join(', ') }}
        from {{ model }}
        where {{ columns | join(' is not null and ') }} is not null
        {% if changed and is_routine() %}and {{ among_changes(changed) }}{% endif %}
    )

    select keys.*
    from keys
    left join {{ to }} as parent
        on {% for column in columns %}keys.{{ column }} = parent.{{ column }}{{ ' and ' if not loop.last }}{% endfor %}
    where parent.{{ columns[0] }} is null
{% endtest %}
