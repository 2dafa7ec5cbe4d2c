{% set model_columns = [
    'form', 'stations', 'weeks', 'hours', 'first_day', 'last_day', 'raw_rmse', 'raw_bias', 'rmse', 'bias', 'r2',
    'baseline_rmse', 'baseline_hours', 'exponent', 'intercept', 'slope', 'humid_intercept', 'humid_slope',
    'humidity_slope', 'lowest_humidity_pct', 'highest_humidity_pct', 'valid_from_raw', 'valid_to_raw',
] %}

with sizes as (
    select cast('pm2_5' as varchar(5)) as pollutant
    union all
    select cast('pm10' as varchar(5)) as pollutant
),

sensors as (
    select
        sensors.*,
        sizes.pollutant
    from {{ ref('int_particle_sensors') }} as sensors
    cross join sizes
),

models as (
    select * from {{ ref('int_calibration_models') }}
),

nearby as (
    select * from {{ ref('int_location_monitors') }}
),

-- The monitors that measured near a sensor while it stood there, those with a fault first.
neighbours as (
    select
        sensors.sensor_id,
        sensors.location_key,
        sensors.pollutant,
        nearby.monitor_id,
        case checks.verdict
            when 'disagrees' then 'monitor disagrees'
            when 'shifted' then 'monitor is shifted in time'
            else 'too few hours'
        end as reason,
        row_number() over (
            partition by sensors.sensor_id, sensors.location_key, sensors.pollutant
            order by case when checks.is_trusted then 1 else 0 end, nearby.km, nearby.monitor_id, checks.year
        ) as neighbour_rank
    from sensors
    inner join nearby on sensors.location_key = nearby.location_key
    inner join {{ ref('monitor_check') }} as checks
        on
            nearby.monitor_id = checks.monitor_id
            and sensors.pollutant = checks.pollutant
            and sensors.first_day <= checks.last_day
            and sensors.last_day >= checks.first_day
),

-- Where a sensor's model comes from. Its own counts if it has enough hours, or if no faulty monitor is to blame.
origins as (
    select
        sensors.*,
        neighbours.monitor_id as neighbour_id,
        neighbours.reason as neighbour_reason,
        case
            when sensors.is_indoor or not sensors.is_comparable then null
            when neighbours.monitor_id is null then sensors.pooled_model
            when coalesce(own.reason, '') != 'too few hours' or neighbours.reason = 'too few hours' then own.model_key
        end as model_key
    from sensors
    left join models as own on sensors.own_model = own.model_key and sensors.pollutant = own.pollutant
    left join neighbours
        on
            sensors.sensor_id = neighbours.sensor_id
            and sensors.location_key = neighbours.location_key
            and sensors.pollutant = neighbours.pollutant
            and neighbours.neighbour_rank = 1
),

chosen as (
    select
        origins.sensor_id,
        origins.location_key,
        origins.pollutant,
        origins.sensor_type,
        {% for name in model_columns %}
            models.{{ name }},
        {% endfor %}
        models.model_key,
        models.model_key is not null and models.monitor_id is null as is_pooled,
        case
            when not origins.is_indoor and origins.is_comparable then coalesce(models.monitor_id, origins.neighbour_id)
        end as monitor_id,
        case
            when origins.is_indoor then 'indoors'
            when not origins.is_comparable then 'measures other sizes'
            when models.model_key is not null then models.reason
            else coalesce(origins.neighbour_reason, 'no monitor nearby')
        end as reason
    from origins
    left join models
        on
            origins.model_key = models.model_key
            and origins.pollutant = models.pollutant
            and coalesce(models.reason, '') != 'no monitor nearby'
)

select
    chosen.sensor_id,
    chosen.location_key,
    chosen.pollutant,
    chosen.sensor_type,
    chosen.reason is null as is_used,
    cast(chosen.reason as varchar(40)) as reason,
    chosen.monitor_id,
    nearby.km as distance_km,
    chosen.is_pooled,
    {% for name in model_columns %}
        chosen.{{ name }},
    {% endfor %}
    chosen.model_key
from chosen
left join nearby on chosen.location_key = nearby.location_key and chosen.monitor_id = nearby.monitor_id
