{#
    The scopes of the sums over hours, from which monitors are checked, sensors scored and models fitted. scopes.sql
    says what a scope is. The weeks need the column `day`.

    scope                   true for
    changed_weeks           the UTC weeks from the first changed day of the sensors to the last. If a monitor has
                            changed, or a position its location or its city, it is all weeks
    changed_trusted_weeks   the same, and all weeks if a monitor has gained or lost trust
    changed_lots            `changed_location_days`, and all days if a monitor has changed
#}

{#
    Ends a model of stamps, which notes what has changed since the last build. Its CTE `latest` has the text columns
    `place_id` and `stamp`. A row that is new or gone takes the id of a changed partition, and so counts as changed
    until a build has succeeded. A row that is gone stays for that long, with no stamp.
#}
{% macro stamps_beside_the_last() -%}
    {%- set changes = source('bookkeeping', 'changes') -%}
    {%- set is_pending = 'earlier.changed_with in (' ~ changed_partition_ids() ~ ')' -%}
    select
        coalesce(latest.place_id, earlier.place_id) as place_id,
        latest.stamp,
        case
            when latest.place_id is null or earlier.place_id is null or {{ is_pending }} then this_build.partition_id
        end as changed_with
    from latest
    full join {{ this if is_incremental() else '(' ~ no_stamps() ~ ')' }} as earlier
        on latest.place_id = earlier.place_id and latest.stamp = earlier.stamp
    {# On a server, the changes may also hold those of another source's failed build. #}
    cross join (
        select coalesce(min(case when source in ('sensors', 'monitors') then partition_id end), min(partition_id))
            as partition_id
        from {{ changes }}
    ) as this_build
    where latest.place_id is not null or earlier.stamp is not null or {{ is_pending }}
{%- endmacro %}

{% macro no_stamps() -%}
    {{ no_rows({'place_id': 'varchar', 'stamp': 'varchar', 'changed_with': 'bigint'}) }}
{%- endmacro %}

{# A stamp that is made of these values. #}
{% macro stamp_of(values) -%}
    md5(coalesce(cast({{ values | join(" as varchar), '') || '|' || coalesce(cast(") }} as varchar), ''))
{%- endmacro %}

{# A query for the places that have changed in a model of stamps, or none if no place has. #}
{% macro restamped(name) %}
    {% set places -%}
        select stamps.place_id from {{ ref(name) }} as stamps
        where stamps.changed_with in ({{ changed_partition_ids() }})
    {%- endset %}
    {{ return(places if execute and is_built(name) and run_query(places ~ ' limit 1').rows else none) }}
{% endmacro %}

{#
    The span of `changed_weeks`, as `in_span` takes it. A day changes the flags of the local days that overlap it, and
    a lag reaches 13 hours further, hence the margin.
#}
{% macro changed_weeks(stamps=['int_monitor_stamps']) %}
    {% set reasons = [or_regrouped() | trim, a_monitor_has_changed()] %}
    {% for name in stamps %}{% do reasons.append(restamped(name)) %}{% endfor %}
    {% set span = span_of(changed_days()) %}
    {% if reasons | select | list %}{{ return(none) }}{% elif not span %}{{ return([]) }}{% endif %}
    {% set days = modules.datetime.timedelta %}
    {% set first, last = span[0] - days(2), span[1] + days(2) %}
    {{ return([first - days(first.weekday()), last + days(6 - last.weekday())]) }}
{% endmacro %}

{% macro changed_trusted_weeks() %}
    {{ return(changed_weeks(['int_monitor_stamps', 'int_trust_stamps'])) }}
{% endmacro %}

{# These models may have waited for the monitors while sensors were loaded, and then catch up. #}
{% macro scope_changed_lots() -%}
    {{ '1 = 1' if a_monitor_has_changed() else named_scope('changed_location_days') }}
{%- endmacro %}

{% macro scope_changed_weeks() -%}
    {{ in_span('day', changed_weeks()) }}
{%- endmacro %}

{% macro scope_changed_trusted_weeks() -%}
    {{ in_span('day', changed_trusted_weeks()) }}
{%- endmacro %}
