{% macro multiply(x, y, places) -%}
    round(({{ x }}) * ({{ y }}), {{ places }})
{%- endmacro %}

{% macro tag(x) -%}
    case when {{ x }} < 100 then 'low' when {{ x }} < 200 then 'medium' when {{ x }} >= 200 then 'high' end
{%- endmacro %}

{% macro trimmer(x) -%}
    upper(trim({{ x }}))
{%- endmacro %}
