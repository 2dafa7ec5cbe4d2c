{# Bare schema names. The prefix keeps one installation, such as a developer's, from overwriting another. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ env_var('AIRDATA_SCHEMA_PREFIX', '') }}{{ (custom_schema_name or 'landing') | trim }}
{%- endmacro %}
