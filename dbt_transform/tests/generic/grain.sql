{#
    Fails for each combination of `columns` that has more than one row. `scope` is one of macros/scopes.sql.

    `day` names the one of them that is a date, for a table with hundreds of millions of rows. DuckDB cannot hold a
    group for each of those in its memory limit. There, a group is 120 days with one bit for each, and it fails if it
    has more rows than bits.
#}
{% test grain(model, columns, scope=none, day=none) %}
    {% if day and target.type == 'duckdb' %}
        {% set day_number = "(" ~ day ~ " - date '0001-01-01')" %}
        {% set others = columns | reject('equalto', day) | join(', ') %}
        select {{ others }}, min({{ day }}) as first_day, max({{ day }}) as last_day
        from {{ model }}
        where {{ scope_condition(scope) }}
        group by {{ others }}, {{ day_number }} // 120
        having count(*) > bit_count(bit_or(cast(1 as hugeint) << ({{ day_number }} % 120)))
    {% else %}
        select {{ columns | join(', ') }}
        from {{ model }}
        where {{ scope_condition(scope) }}
        group by {{ columns | join(', ') }}
        having count(*) > 1
    {% endif %}
{% endtest %}
