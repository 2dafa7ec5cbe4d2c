{#
    Each commit lists its partition in landing.changes, and airdata empties that list after a successful build.
    An incremental model names a column as its unique_key, selects the rows `where {{ changed(column) }}`, and has
    them replaced. Redoing a partition is harmless, so a build by hand, which leaves the list alone, converges too.
#}

{% macro bookkeeping(name) -%}
    {{ env_var('AIRDATA_SCHEMA_PREFIX', '') }}landing.{{ name }}
{%- endmacro %}

{% macro among_changes(column) -%}
    {%- set name = column.split('.')[-1] -%}
    {#- A warehouse may cast before it filters, and other sources' keys are no dates. -#}
    {%- set day = "cast(case when changes.source = 'sensors' then changes.partition_key end as date)" -%}
    {%- set source_name, expression = {
        'city': ('airbnb', "split_part(changes.partition_key, '|', 1)"),
        'local_date': ('sensors', add_days(day, 'shifts.n')),
    }[name] -%}
    {{ column }} in (
        select {{ expression }} from {{ bookkeeping('changes') }} as changes
        {% if name == 'local_date' %}
            {# A UTC day reaches into the local days on either side. #}
            cross join (select -1 as n union all select 0 union all select 1) as shifts
        {% endif %}
        where changes.source = '{{ source_name }}'
    )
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
