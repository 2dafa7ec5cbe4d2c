{# One row per combination of `columns`. With `changed`, only what the last loads touched is scanned. #}
{% test grain(model, columns, changed=none) %}
    select {{ columns | join(', ') }}
    from {{ model }}
    {% if changed %}where {{ among_changes(changed) }}{% endif %}
    group by {{ columns | join(', ') }}
    having count(*) > 1
{% endtest %}
