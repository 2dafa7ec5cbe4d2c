{# What the models in `models/air` share. They are built from sensors, from monitors, or from both. #}

{# Whether a model exists, and so its source is loaded. While dbt parses it does, so that dbt sees every `ref`. #}
{% macro is_built(name) %}
    {% set relation = ref(name) %}
    {{ return(not execute or load_relation(relation) is not none) }}
{% endmacro %}

{# A query with these columns and no row, to which each source that is loaded adds its own with `union all`. #}
{% macro no_rows(types) -%}
    select {% for name, type in types.items() %}cast(null as {{ type }}) as {{ name }}{{ ', ' if not loop.last }}{% endfor %}
    where 1 = 0
{%- endmacro %}

{# The columns of `dim_place` that each table of the air repeats, so that one filter fits them all. #}
{% macro place_columns(relation) -%}
    {%- for name in [
        'place_kind', 'place_id', 'place', 'city', 'state', 'country_code', 'location_key', 'location_id', 'monitor_id',
    ] -%}
        {{ relation }}.{{ name }}{{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}

{# The `place_id` of a row's city; null outside any city. #}
{% macro city_id(relation) -%}
    {{ relation }}.city || '|' || coalesce({{ relation }}.state, '') || '|' || coalesce({{ relation }}.country_code, '')
{%- endmacro %}

{# Join condition: two rows are of one place, and agree in these other columns. #}
{% macro same_place(one, other, also=[]) -%}
    {%- for name in ['place_kind', 'place_id'] + also -%}
        {{ one }}.{{ name }} = {{ other }}.{{ name }}{{ ' and ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}

{# A query for the months in which a location's sensor is known to be wrong, by pollutant. #}
{% macro wrong_months() -%}
    {{ no_rows({'location_key': 'bigint', 'month': 'date', 'pollutant': 'varchar(5)'}) }}
    {% for size in ['pm2_5', 'pm10'] if is_built('sensor_health') %}
        union
        select
            location_key,
            month,
            cast('{{ size }}' as varchar(5)) as pollutant
        from {{ ref('sensor_health') }}
        where {{ size }}_is_wrong
    {% endfor %}
{%- endmacro %}

{# The condition that joins a location's `days` to those months, which are called `wrong`. #}
{% macro in_wrong_month(days) -%}
    {{ days }}.location_key = wrong.location_key
    and cast(date_trunc('month', {{ days }}.local_date) as date) = wrong.month
    and {{ days }}.pollutant = wrong.pollutant
{%- endmacro %}

{# 1 for the best basis, and 3 for the worst. #}
{% macro basis_rank(basis) -%}
    case {{ basis }} when 'official' then 1 when 'calibrated' then 2 else 3 end
{%- endmacro %}

{# A day, 8 hours or a year has a mean only if three quarters of its hours or days have one. #}
{% macro is_enough(held, whole) -%}
    4 * ({{ held }}) >= 3 * {{ whole }}
{%- endmacro %}

{#
    A query with a row per place of this kind and day, and the bases side by side. For each size of particle it has
    the best mean, that basis, the value that gives the verdict, and each basis's own mean and number of stations.
#}
{% macro days_side_by_side(place_kind) -%}
    select
        {% for size in ['pm2_5', 'pm10'] %}
            {% set is_best = "pollutant = '" ~ size ~ "' and is_best" %}
            max(case when {{ is_best }} then mean end) as {{ size }},
            max(case when {{ is_best }} then basis end) as {{ size }}_basis,
            max(case when {{ is_best }} and not is_doubtful then mean end) as {{ size }}_judged,
            {% for basis in ['raw', 'calibrated', 'official'] %}
                {% set is_basis = "pollutant = '" ~ size ~ "' and basis = '" ~ basis ~ "'" %}
                max(case when {{ is_basis }} then mean end) as {{ size }}_{{ basis }},
                max(case when {{ is_basis }} then stations end) as {{ size }}_{{ basis }}_stations,
            {% endfor %}
        {% endfor %}
        {{ 'place_id' if place_kind == 'city' else 'location_key' }},
        local_date
    from {{ ref('place_daily') }}
    where place_kind = '{{ place_kind }}'
    group by {{ 'place_id' if place_kind == 'city' else 'location_key' }}, local_date
{%- endmacro %}

{# Columns such as `pm10_over_eu`, from the columns `SIZE_judged` of `days_side_by_side`. #}
{% macro daily_verdicts(prefix='') -%}
    {%- for size in ['pm2_5', 'pm10'] %}
        {%- for ending, row in limit_columns(size, 'day').items() %}
            {{ prefix }}{{ size }}_judged > {{ row.threshold }} as {{ size }}_over_{{ ending }}{{ ',' if not loop.last }}
        {%- endfor %}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{# The columns of `int_years_side_by_side` that `city_annual` and `location_annual` both have. #}
{% macro annual_columns() -%}
    year,
    {%- for size in ['pm2_5', 'pm10'] %}
        {{ size }}_of_days_held,
        {{ size }}_days,
        {% for ending in limit_columns(size, 'day') %}{{ size }}_days_over_{{ ending }}, {% endfor %}
    {%- endfor %}
    days_in_year,
    pm2_5,
    pm10,
    {{ annual_verdicts() }},
    pm2_5_basis,
    pm10_basis
{%- endmacro %}

{% macro annual_verdicts() -%}
    {%- for size in ['pm2_5', 'pm10'] %}
        {% for ending in limit_columns(size, 'year') %}{{ size }}_over_{{ ending }}{{ ', ' if not loop.last }}{% endfor %}
        {{- ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{# Of the columns that `pattern` names, with NAME for each of these pollutants, the one of `pollutants.pollutant`. #}
{% macro of_pollutant(pattern, names) -%}
    case pollutants.pollutant
        {%- for name in names %} when '{{ name }}' then {{ pattern | replace('NAME', name) }}{% endfor %} end
{%- endmacro %}
