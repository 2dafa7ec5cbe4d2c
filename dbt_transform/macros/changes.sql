{#
    Each commit lists its partition in landing.changes, and airdata empties that list after a successful build.
    An incremental model names a column as its unique_key, selects the rows `where {{ changed(column) }}`, and has
    them replaced. Redoing a partition is harmless, so a build by hand, which leaves the list alone, converges too.
#}

{% macro bookkeeping(name) -%}
    {{ env_var('AIRDATA_SCHEMA_PREFIX', '') }}landing.{{ name }}
{%- endmacro %}

{# True when airdata runs dbt. By hand, tests cover everything. #}
{% macro is_routine() %}
    {{ return(var('only_changes', false)) }}
{% endmacro %}

{# Of several columns, any may have changed. #}
{% macro among_changes(columns) -%}
    ({% for column in ([columns] if columns is string else columns) -%}
        {%- set name = column.split('.')[-1] -%}
        {%- if name == 'city' -%}
            {{ column }} in ({{ changed_cities() }})
        {%- elif name == 'local_date' -%}
            {{ column }} in ({{ changed_local_dates() }})
        {%- elif a_delivery_was_withdrawn() -%}
            1 = 1
        {%- else -%}
            {{ column }} in ({{ delivered_keys(name) }})
        {%- endif -%}
        {{ ' or ' if not loop.last }}
    {%- endfor %})
{%- endmacro %}

{% macro changed(column) -%}
    {{ among_changes(column) if is_incremental() else '1 = 1' }}
{%- endmacro %}

{% macro get_incremental_replace_changed_sql(arguments) %}
    {% set columns = get_quoted_csv(arguments['dest_columns'] | map(attribute='name')) %}
    {% set statements %}
        delete from {{ arguments['target_relation'] }} where {{ among_changes(arguments['unique_key']) }};
        insert into {{ arguments['target_relation'] }} ({{ columns }})
        select {{ columns }} from {{ arguments['temp_relation'] }}
    {% endset %}
    {# dbt opens no transaction on Snowflake, where readers would see the table between the two. #}
    {{ return(snowflake_dml_explicit_transaction(statements) if target.type == 'snowflake' else statements) }}
{% endmacro %}
