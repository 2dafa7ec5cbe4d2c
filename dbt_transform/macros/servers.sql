{#
    On PostgreSQL and Redshift dbt replaces a table or view by dropping the old one with CASCADE, which takes its
    grants and every view that an analyst has built on it. So a table is refilled in one transaction and a view is
    left alone or redefined in place. Only a new release that changes its columns has it dropped, and
    `warehouse/dependents.py` then puts the views back.
#}

{% materialization table, adapter='postgres' %}{{ return(refill_table()) }}{% endmaterialization %}
{% materialization table, adapter='redshift' %}{{ return(refill_table()) }}{% endmaterialization %}
{% materialization view, adapter='postgres' %}{{ return(keep_view()) }}{% endmaterialization %}
{% materialization view, adapter='redshift' %}{{ return(keep_view()) }}{% endmaterialization %}

{# The names and the types of a relation's columns. #}
{% macro shape_of(relation) %}
    {% set columns = adapter.get_columns_in_relation(relation) %}
    {{ return([columns | map(attribute='name') | list, columns | map(attribute='data_type') | list]) }}
{% endmacro %}

{# Fails the model if dropping this relation would lose a view that airdata could not put back. #}
{% macro keep_others_views(relation) %}
    {% set listed = adapter.get_relation(relation.database, target.schema, 'airdata_irreplaceable') %}
    {% if listed %}
        {% for name, message in run_query('select relation, message from ' ~ listed) %}
            {% if name == relation.schema ~ '.' ~ relation.identifier %}
                {{ exceptions.raise_compiler_error(message) }}
            {% endif %}
        {% endfor %}
    {% endif %}
{% endmacro %}

{# dbt changes the type of an incremental model's column by dropping that column with CASCADE. #}
{% macro postgres__alter_column_type(relation, column_name, new_column_type) %}
    {% do keep_others_views(relation) %}
    {% do dbt.default__alter_column_type(relation, column_name, new_column_type) %}
{% endmacro %}

{% macro redshift__alter_column_type(relation, column_name, new_column_type) %}
    {% do postgres__alter_column_type(relation, column_name, new_column_type) %}
{% endmacro %}

{# Replaces the rows of a table whose columns stay. Any other table is built as dbt builds it. #}
{% macro refill_table() %}
    {% set held = load_cached_relation(this) %}
    {% if held is none or not held.is_table %}
        {% do keep_others_views(this) %}
        {{ return(dbt.materialization_table_default()) }}
    {% endif %}
    {% set fresh = make_temp_relation(held) %}
    {{ run_hooks(pre_hooks) }}
    {% call statement('fresh') %}{{ get_create_table_as_sql(true, fresh, sql) }}{% endcall %}
    {% if shape_of(fresh) != shape_of(held) %}
        {% do keep_others_views(this) %}
        {{ return(dbt.materialization_table_default()) }}
    {% endif %}
    {% call statement('main') %}
        delete from {{ held }};
        insert into {{ held }} select * from {{ fresh }}
    {% endcall %}
    {{ run_hooks(post_hooks) }}
    {% do adapter.commit() %}
    {{ return({'relations': [held]}) }}
{% endmacro %}

{# Leaves a view alone if its SQL stays, and redefines it if its columns do. Any other is built as dbt builds it. #}
{% macro keep_view() %}
    {% set held = load_cached_relation(this) %}
    {% if held is none or not held.is_view %}
        {% do keep_others_views(this) %}
        {{ return(dbt.materialization_view_default()) }}
    {% endif %}
    {% set fresh = make_intermediate_relation(held, '__dbt_compared') %}
    {% call statement('main') %}{{ get_create_view_as_sql(fresh, sql) }}{% endcall %}
    {% call statement('definitions', fetch_result=true) %}
        select definition from pg_views
        where schemaname = '{{ held.schema }}' and viewname in ('{{ held.identifier }}', '{{ fresh.identifier }}')
    {% endcall %}
    {% set definitions = load_result('definitions').data %}
    {% set has_new_sql = definitions[0][0] != definitions[1][0] %}
    {% set has_new_columns = has_new_sql and shape_of(fresh) != shape_of(held) %}
    {% call statement('drop') %}drop view {{ fresh }}{% endcall %}
    {% if has_new_sql and not has_new_columns %}
        {% call statement('redefine') %}create or replace view {{ held }} as {{ sql }}{% endcall %}
    {% endif %}
    {% do adapter.commit() %}
    {% if has_new_columns %}
        {% do keep_others_views(this) %}
        {{ return(dbt.materialization_view_default()) }}
    {% endif %}
    {{ return({'relations': [held]}) }}
{% endmacro %}

{# A model's `sort` is its sort key on Redshift, whose adapter also lands here, and its index on PostgreSQL. #}
{% macro postgres__create_indexes(relation) %}
    {% if target.type == 'postgres' and config.get('sort') %}
        {% do run_query('create index on ' ~ relation ~ ' (' ~ config.get('sort') | join(', ') ~ ')') %}
    {% endif %}
{% endmacro %}

{# Tells PostgreSQL's planner the size of a model. The next one reads it long before autovacuum would. #}
{% macro refresh_statistics() -%}
    {%- if target.type == 'postgres' and model.config.materialized != 'view' -%}
        analyze {{ this }}
    {%- endif -%}
{%- endmacro %}

{#
    Gives PostgreSQL more memory for hash tables. With the default of 4 MB, `a in (...) or b in (...)` reads a large
    delivery's keys again for every row.
#}
{% macro room_to_hash() -%}
    {%- if target.type == 'postgres' -%}
        set local work_mem = '64MB'
    {%- endif -%}
{%- endmacro %}
