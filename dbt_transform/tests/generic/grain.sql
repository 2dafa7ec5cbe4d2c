{# One row per combination of `columns`. With `changed`, a routine build scans only what its loads touched. #}
{% test grain(model, columns, changed=none) %}
    select {{ columns | join(', ') }}
    from {{ model }}
    {% if changed and is_routine() %}where {{ among_changes(changed) }}{% endif %}
    group by {{ columns | join(', ') }}
    having count(*) > 1
{% endtest %}
