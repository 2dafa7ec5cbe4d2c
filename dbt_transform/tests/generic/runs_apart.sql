{#
    `grain` for a view that lists the nights of `runs`, which are several times fewer. It fails if two runs with the same
    `columns` share a night, or if the view has more or fewer rows than they have nights. `only` is the view's own filter.

    No run is staged across a hundredth day since 1970. So DuckDB needs no sort: it takes a bit for each of those days.
#}
{% test runs_apart(model, runs, columns, scope=none, only='1 = 1') %}
    {% set key, in_the_scope = columns | join(', '), scope_condition(scope) %}
    with numbered as (
        select
            {{ key }},
            {{ days_between("'1970-01-01'", 'first_night') }} as first_number,
            {{ days_between("'1970-01-01'", 'last_night') }} as last_number
        from {{ runs }}
        where {{ only }} and {{ in_the_scope }}
    ),

    judged as (
        {% if target.type == 'duckdb' %}
            {# A list of the powers of two is made once, and shifting is slow. #}
            {% set powers = 'list_transform(range(101), lambda n: 1::hugeint << n)' %}
            {% set bits = powers ~ '[last_number % 100 + 2] - ' ~ powers ~ '[first_number % 100 + 1]' %}
            select
                {{ key }},
                sum(last_number - first_number + 1) as nights,
                nights > bit_count(bit_or({{ bits }})) or max(last_number) // 100 > min(first_number) // 100 as is_faulty
            from numbered
            group by {{ key }}, first_number // 100
        {% else %}
            select
                {{ key }},
                last_number - first_number + 1 as nights,
                lag(last_number) over (partition by {{ key }} order by first_number) >= first_number as is_faulty
            from numbered
        {% endif %}
    ),

    of_the_runs as (
        select min(case when is_faulty then {{ columns[-1] }} end) as first_at_fault, coalesce(sum(nights), 0) as nights
        from judged
    )

    select *
    from of_the_runs
    cross join (select count(*) as listed from {{ model }} where {{ in_the_scope }}) as of_the_view
    where first_at_fault is not null or nights != listed
{% endtest %}
