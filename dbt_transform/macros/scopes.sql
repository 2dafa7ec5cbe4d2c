{#
    A scope is the set of rows that the loads since the last build can have changed. Each load lists its partition in
    the table `changes`, and airdata empties that table after a successful build.

    scope                       needs the columns       true for
    changed_days                day                     changed UTC days of the sensors, and those whose indoor
                                                        sensors changed
    changed_local_dates         local_date              local days that overlap one of those
    changed_location_days       location_key,           those local days, and every day of a city in which a position
                                local_date              has changed its location or its city
    changed_months              month                   the months of those local days, or all if a position has so
                                                        changed
    loaded_dates                local_date              the dates of the changed_days, or all if a monitor has changed
    delivered_bookings          booking_id              the operator's bookings in a new delivery
    delivered_hosts             host_id                 the operator's hosts in a new delivery
    delivered_listings          listing_id              the operator's listings in one, or with a host in one

    A macro named `scope_NAME`, which returns a condition, adds the scope NAME. Inside Airbnb's are in
    market_scopes.sql, and areas.sql, air_scopes.sql and calibration_scopes.sql have more.
#}

{#
    SQL condition: true for the rows in a scope, or in any of a list of scopes. Unless dbt runs with
    `--vars '{only_changes: true}'`, it is true for every row. Parsing ignores the var, so that dbt always sees the
    sources that the condition reads.
#}
{% macro scope_condition(scope) -%}
    {%- if scope is none or (execute and not var('only_changes', false)) -%}
        1 = 1
    {%- elif scope is not string -%}
        ({% for name in scope %}{{ named_scope(name) }}{{ ' or ' if not loop.last }}{% endfor %})
    {%- else -%}
        ({{ named_scope(scope) }})
    {%- endif -%}
{%- endmacro %}

{# A scope that a test uses is named here, because dbt parses a test with only the macros that it sees called. #}
{% macro named_scope(name) -%}
    {%- if name == 'changed_cities' -%}
        {{ scope_changed_cities() }}
    {%- elif name == 'changed_snapshots' -%}
        {{ scope_changed_snapshots() }}
    {%- elif name == 'changed_newest_snapshots' -%}
        {{ scope_changed_newest_snapshots() }}
    {%- elif name == 'changed_older_snapshots' -%}
        {{ scope_changed_older_snapshots() }}
    {%- elif name == 'sampled_listings' -%}
        {{ scope_sampled_listings() }}
    {%- elif name == 'changed_layers' -%}
        {{ scope_changed_layers() }}
    {%- elif name == 'changed_days' -%}
        {{ among_days('day', changed_days()) }}
    {%- elif name == 'changed_local_dates' -%}
        {{ among_days('local_date', changed_local_dates()) }}
    {%- elif name == 'changed_location_days' -%}
        {{ among_days('local_date', changed_local_dates()) }}{{ or_regrouped() }}
    {%- elif name == 'loaded_dates' -%}
        {{ '1 = 1' if a_monitor_has_changed() else among_days('local_date', changed_days()) }}
    {%- elif name == 'changed_weeks' -%}
        {{ scope_changed_weeks() }}
    {%- elif context.get('scope_' ~ name) -%}
        {{ context['scope_' ~ name]() }}
    {%- elif name not in ('delivered_bookings', 'delivered_hosts', 'delivered_listings') -%}
        {{ exceptions.raise_compiler_error('There is no scope ' ~ name ~ '. macros/scopes.sql lists them.') }}
    {%- elif any_booking_may_have_changed() -%}
        1 = 1
    {%- elif name == 'delivered_bookings' -%}
        booking_id in ({{ delivered_bookings() }})
    {%- elif name == 'delivered_hosts' -%}
        host_id in ({{ delivered_hosts() }})
    {%- else -%}
        listing_id in ({{ delivered_listings() }})
    {%- endif -%}
{%- endmacro %}

{% macro changed_partition_ids() -%}
    select changes.partition_id from {{ source('bookkeeping', 'changes') }} as changes
{%- endmacro %}


{# Sensors. A partition's key is a UTC day of Sensor.Community's, or `network_sensor` in another network. #}

{#
    The days that are changed partitions, those of other networks' changed sensors, and those on which a load of another
    day has moved a sensor indoors or out. The case repeats the filter because a warehouse may cast before it filters.
#}
{% macro changed_days() -%}
    {%- set is_a_day = "changes.source = 'sensors' and split_part(changes.partition_key, '_', 2) = ''" -%}
    select cast(case when {{ is_a_day }} then changes.partition_key end as date) as day
    from {{ source('bookkeeping', 'changes') }} as changes
    where {{ is_a_day }}
    union
    select unmarked.day from {{ ref('int_unmarked_days') }} as unmarked
    where unmarked.changed_with in ({{ changed_partition_ids() }})
{%- endmacro %}

{% macro changed_local_dates() -%}
    select {{ add_days('changed.day', 'shifts.n') }} as day
    from ({{ changed_days() }}) as changed
    cross join ({{ either_side() }}) as shifts
{%- endmacro %}

{# The first and the last `day` of a query, as a list, which is empty if it has none. #}
{% macro span_of(days) %}
    {% set ends = run_query('select min(day) as earliest, max(day) as latest from (' ~ days ~ ') as days') if execute %}
    {{ return(ends[0] | select | list if execute else []) }}
{% endmacro %}

{#
    SQL condition: a date or a time is in a span of days, or within `margin` days of it. A span of none holds all days.
    The dates are written out, since only then does every warehouse skip the other days unread.
#}
{% macro in_span(moment, span, margin=0) -%}
    {%- if span -%}
        {{ moment }} >= cast('{{ span[0] - modules.datetime.timedelta(margin) }}' as date)
        and {{ moment }} < cast('{{ span[1] + modules.datetime.timedelta(margin + 1) }}' as date)
    {%- else -%}
        {{ '1 = 1' if span is none else '1 = 0' }}
    {%- endif -%}
{%- endmacro %}

{% macro among_days(column, days) -%}
    {{ in_span(column, span_of(days)) }} and {{ column }} in ({{ days }})
{%- endmacro %}

{# The first day of each month that has a changed local day. #}
{% macro changed_months() -%}
    select cast(date_trunc('month', changed_dates.day) as date) as day
    from ({{ changed_local_dates() }}) as changed_dates
{%- endmacro %}

{% macro scope_changed_months() -%}
    {{ '1 = 1' if or_regrouped() | trim else among_days('month', changed_months()) }}
{%- endmacro %}

{#
    More of a condition, true for regrouped locations and for those that no longer exist. Usually there are none and
    it is empty, which lets a warehouse skip the other days unread.
#}
{% macro or_regrouped() -%}
    {%- set groups = ref('int_peer_groups') -%}
    {%- if execute and run_query('select count(regrouped_by) from ' ~ groups)[0][0] > 0 %}
        or location_key not in (select kept.location_key from {{ groups }} as kept where kept.regrouped_by is null)
    {%- endif -%}
{%- endmacro %}


{# Bookings. A partition is a delivery. #}

{% macro delivered_bookings() -%}
    select delivered.booking_id from {{ source('staging', 'bookings') }} as delivered
    where delivered.partition_id in ({{ changed_partition_ids() }})
{%- endmacro %}

{% macro delivered_hosts() -%}
    select delivered.host_id from {{ source('staging', 'hosts') }} as delivered
    where delivered.partition_id in ({{ changed_partition_ids() }})
{%- endmacro %}

{% macro delivered_listings() -%}
    select delivered.listing_id from {{ source('staging', 'listings') }} as delivered
    where delivered.partition_id in ({{ changed_partition_ids() }}) or delivered.host_id in ({{ delivered_hosts() }})
{%- endmacro %}

{#
    Whether a changed delivery may bear on other keys than its own. A withdrawn one's rows are gone, so nothing says
    which it held. An export or a calendar can rename a listing, or show which of two other exports is the newer.
#}
{% macro any_booking_may_have_changed() %}
    {% set far_reaching %}
        select count(*) from {{ source('bookkeeping', 'changes') }}
        where
            source = 'bookings'
            and (
                partition_id not in (select partition_id from {{ source('bookkeeping', 'partitions') }})
                or partition_id in (select partition_id from {{ source('staging', 'bookings') }} where layout != 'table')
                or partition_id in (select partition_id from {{ source('staging', 'money_lines') }})
                or partition_id in (select partition_id from {{ source('staging', 'calendars') }})
            )
    {% endset %}
    {{ return(execute and run_query(far_reaching)[0][0] > 0) }}
{% endmacro %}
