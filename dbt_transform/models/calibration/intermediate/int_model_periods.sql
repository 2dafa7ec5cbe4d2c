with weeks as (
    select
        model_key,
        pollutant,
        min(first_day) as first_day,
        max(last_day) as last_day
    from {{ ref('int_model_weeks') }}
    where exponent = 1
    group by model_key, pollutant, week_number
),

-- A model reaches as many weeks from a fitted day as it has weeks, and at most 26.
with_reach as (
    select
        *,
        7 * least(26, count(*) over (partition by model_key, pollutant)) as reach_days,
        lag(last_day) over (partition by model_key, pollutant order by first_day) as day_before
    from weeks
),

-- A gap that it cannot reach across from both sides starts another period.
numbered as (
    select
        *,
        sum(case when {{ days_between('day_before', 'first_day') }} > 2 * reach_days then 1 else 0 end) over (
            partition by model_key, pollutant order by first_day rows between unbounded preceding and current row
        ) as period_number
    from with_reach
)

select
    model_key,
    pollutant,
    {{ add_days('min(first_day)', '-max(reach_days)') }} as valid_from,
    {{ add_days('max(last_day)', 'max(reach_days)') }} as valid_to
from numbered
group by model_key, pollutant, period_number
