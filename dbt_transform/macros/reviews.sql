{# 40 bits of the hash of a review's guest and text, which tell its versions apart. #}
{% macro text_tag(relation) -%}
    mod({{ relation }}.version_hash, {{ 2 ** 40 }})
{%- endmacro %}

{# An aggregate: the `tag` of the row with the latest `day`. The day goes in the bits above it, so no sort is needed. #}
{% macro latest_tag(tag, day) -%}
    {%- set high_bits = 'cast(' ~ days_between("'2000-01-01'", day) ~ ' as bigint) * ' ~ 2 ** 42 -%}
    max({{ high_bits }} + {{ tag }}) - max({{ high_bits }})
{%- endmacro %}

{#
    The scope of the guests with the lowest ids, in a table with `reviewer_id`. It is for a test that only a change of
    the SQL can fail, and that would otherwise sort every city's reviews at each load.
#}
{% macro scope_sampled_reviewers() -%}
    {%- set highest -%}
        select max(reviewer_id) from (
            select reviewer_id from {{ source('airbnb', 'review_texts') }}
            where reviewer_id is not null
            order by reviewer_id limit 5000
        ) as sampled
    {%- endset -%}
    reviewer_id <= {{ (run_query(highest)[0][0] or 0) | int if execute else 0 }}
{%- endmacro %}
