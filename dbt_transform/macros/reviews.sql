{# 40 bits of the hash of a review's guest and text, which tell its versions apart. #}
{% macro text_tag(relation) -%}
    mod({{ relation }}.version_hash, {{ 2 ** 40 }})
{%- endmacro %}

{# An aggregate: the `tag` of the row with the latest `day`. The day goes in the bits above it, so no sort is needed. #}
{% macro latest_tag(tag, day) -%}
    {%- set high_bits = 'cast(' ~ days_between("'2000-01-01'", day) ~ ' as bigint) * ' ~ 2 ** 42 -%}
    max({{ high_bits }} + {{ tag }}) - max({{ high_bits }})
{%- endmacro %}
