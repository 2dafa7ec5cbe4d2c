{# Fails for each combination of `columns` that has more than one row. `scope` is one of macros/scopes.sql. #}
{% test grain(model, columns, scope=none) %}
    select {{ columns | join(', ') }}
    from {{ model }}
    where {{ scope_condition(scope) }}
    group by {{ columns | join(', ') }}
    having count(*) > 1
{% endtest %}
