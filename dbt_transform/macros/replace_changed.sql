{#
    The incremental strategy `replace_changed`: delete the rows in the model's scope, then insert what it selected.
    Unlike a merge, this also removes the rows of a withdrawn partition. A model opts in like this:

        {{ config(materialized='incremental', incremental_strategy='replace_changed', meta={'scope': 'changed_cities'}) }}
        select ... where {{ in_scope('changed_cities') }}

    scopes.sql lists the scopes.
#}

{% macro get_incremental_replace_changed_sql(arguments) %}
    {% set columns = get_quoted_csv(arguments['dest_columns'] | map(attribute='name')) %}
    {% set statements %}
        delete from {{ arguments['target_relation'] }} where {{ scope_condition(config.meta_require('scope')) }};
        insert into {{ arguments['target_relation'] }} ({{ columns }})
        select {{ columns }} from {{ arguments['temp_relation'] }}
    {% endset %}
    {{ return(in_one_transaction(statements)) }}
{% endmacro %}

{#
    SQL condition: true for the rows that an incremental model must rebuild, which on its first build is all of them.
    The model repeats its scope here because dbt, while it parses and collects sources, cannot read the config.
#}
{% macro in_scope(scope) -%}
    {%- if execute and config.get('incremental_strategy') == 'replace_changed' and scope != config.meta_get('scope') -%}
        {{ exceptions.raise_compiler_error(
            model.name ~ ' selects the scope ' ~ scope ~ ', so its config needs the same in meta.scope.'
        ) }}
    {%- endif -%}
    {{ scope_condition(scope) if not execute or is_incremental() else '1 = 1' }}
{%- endmacro %}

{# Whether this build keeps the model's rows outside its scope. While dbt parses it does, to show each `ref`. #}
{% macro keeps_rows() %}
    {{ return(not execute or (var('only_changes', false) and is_incremental())) }}
{% endmacro %}

{# Makes statements atomic on Snowflake, where dbt opens no transaction. On the other warehouses it has opened one. #}
{% macro in_one_transaction(statements) %}
    {{ return(snowflake_dml_explicit_transaction(statements) if target.type == 'snowflake' else statements) }}
{% endmacro %}
