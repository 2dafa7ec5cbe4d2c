{#
    The scopes of the models in `models/air`. scopes.sql says what a scope is.

    scope                   true for
    changed_station_days    the raw days that `changed_location_days` has, the days of changed or flagged monitors, and
                            the calibrated days of the changed months and of each location whose model has changed
    changed_place_days      `changed_local_dates`, their whole months in a city whose sensors are judged anew or are
                            calibrated, and all days of a city in which a model has changed. It is all days if a
                            monitor has changed, or a monitor or a position has moved to another city
    changed_years           the years of the changed months, and the same other cities and days
#}

{# A monitor's partition has its id as its key. #}
{% macro changed_monitors() -%}
    select changes.partition_key from {{ source('bookkeeping', 'changes') }} as changes
    where changes.source = 'monitors'
{%- endmacro %}

{% macro a_monitor_has_changed() %}
    {% set monitors = changed_monitors() %}
    {{ return(execute and var('only_changes', false) and run_query(monitors).rows | length > 0) }}
{% endmacro %}

{# What to select from for the `places` that have another formula or another city, or none if no place has. #}
{% macro restamped_places() %}
    {% set places, changed = ref('dim_place'), restamped('int_place_stamps') %}
    {{ return(changed and 'from ' ~ places ~ ' as places where places.place_id in (' ~ changed ~ ')') }}
{% endmacro %}

{# The part of `changed_station_days` for each basis. Read one by one, they let a warehouse skip the other hours. #}
{% macro changed_days_by_basis() %}
    {# A monitor is flagged by comparing it with others, so loading one can change another's days. #}
    {% set monitors -%}
        {{ changed_monitors() }}
        union select flags.monitor_id from {{ ref('monitor_flag') }} as flags
        union select kept.monitor_id from {{ this }} as kept where kept.basis = 'official' and kept.why_null = 'flagged'
    {%- endset %}
    {% set calibrated -%}
        {{ in_span('local_date', changed_month_span()) }}
        {%- set places = restamped_places() %}
        {%- if places %} or location_key in (select places.location_key {{ places }}){% endif %}
    {%- endset %}
    {{ return({
        'raw': named_scope('changed_location_days') if is_built('int_peer_groups') else '1 = 0',
        'calibrated': calibrated,
        'official': 'monitor_id in (' ~ monitors ~ ')' if a_monitor_has_changed() else '1 = 0',
    }) }}
{% endmacro %}

{% macro scope_changed_station_days() -%}
    {%- for basis, condition in changed_days_by_basis().items() -%}
        (basis = '{{ basis }}' and ({{ condition }})){{ ' or ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}

{#
    The span from the first changed month to the last, as `in_span` takes it, or all days if a position has changed its
    location or its city. A whole month changes because `sensor_health` judges by the month.
#}
{% macro changed_month_span() %}
    {% if not is_built('int_peer_groups') %}{{ return([]) }}{% endif %}
    {% set span = span_of(changed_months()) %}
    {{ return(none if or_regrouped() | trim else span and [span[0], span[1] + modules.datetime.timedelta(30)]) }}
{% endmacro %}

{# Widens a condition to the places that have changed in other ways. A place outside any city stands for itself. #}
{% macro or_in_changed_city(condition) -%}
    {%- set places = restamped_places() -%}
    {%- set moved = places and run_query('select 1 as n ' ~ places ~ " and places.place_kind = 'monitor'").rows -%}
    {%- if a_monitor_has_changed() or moved -%}
        1 = 1
    {%- elif places -%}
        {{ condition }} or coalesce(city, place_id) in (select coalesce(places.city, places.place_id) {{ places }})
    {%- else -%}
        {{ condition }}
    {%- endif -%}
{%- endmacro %}

{# The cities in which the `sensor_health` of the months in a span may change the days that are stored already. #}
{% macro cities_judged_anew(span) -%}
    select coalesce(kept.city, kept.place_id) from {{ this }} as kept
    left join ({{ wrong_months() }}) as wrong on {{ in_wrong_month('kept') }}
    where
        {{ in_span('kept.local_date', span) }}
        and kept.place_kind = 'location'
        and (kept.basis = 'calibrated' or kept.is_doubtful != (wrong.location_key is not null))
    union
    select coalesce(places.city, places.place_id) from {{ ref('int_station_days') }} as days
    inner join {{ ref('dim_place') }} as places on {{ same_place('days', 'places') }}
    where {{ in_span('days.local_date', span) }} and days.basis = 'calibrated'
{%- endmacro %}

{% macro scope_changed_place_days() -%}
    {%- set span = changed_month_span() -%}
    {%- set days -%}
        {{ in_span('local_date', span) }}
        {%- if span %} and (
            local_date in ({{ changed_local_dates() }})
            or coalesce(city, place_id) in ({{ cities_judged_anew(span) }})
        ){% endif %}
    {%- endset -%}
    {{ or_in_changed_city(days) }}
{%- endmacro %}

{# No sensor's day changes a monitor's year, whose verdicts would need the two years before. #}
{% macro scope_changed_years() -%}
    {%- set span = changed_month_span() -%}
    {%- set years -%}
        {%- if span -%}
            place_kind != 'monitor' and year between {{ span[0].year }} and {{ span[1].year }}
        {%- else -%}
            {{ in_span('year', span) }}
        {%- endif -%}
    {%- endset -%}
    {{ or_in_changed_city(years) }}
{%- endmacro %}
