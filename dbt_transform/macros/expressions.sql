{# The product of two expressions, rounded. #}
{% macro multiply(x, y, places) -%}
    round(({{ x }}) * ({{ y }}), {{ places }})
{%- endmacro %}

{# The band of a price: low, medium or high. #}
{% macro tag(x) -%}
    case when {{ x }} < 100 then 'low' when {{ x }} < 200 then 'medium' when {{ x }} >= 200 then 'high' end
{%- endmacro %}

{# A text in capitals, without spaces around it. #}
{% macro trimmer(x) -%}
    upper(trim({{ x }}))
{%- endmacro %}
