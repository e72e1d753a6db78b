-- Each move has a row of its own, which ends the day before the next move.
with scenario (from_day, to_day, employee_id, born_on, location, start_date, end_date, current_flag) as (
    values
    (1, 3, 100, date '1978-06-26', 'Texas', date '2000-01-01', date '2005-12-31', 'N'),
    (1, 3, 100, date '1978-06-26', 'Las Vegas', date '2006-01-01', date '2008-12-31', 'N'),
    (1, 3, 100, date '1978-06-26', 'New York', date '2009-01-01', date '9999-12-31', 'Y'),
    (1, 1, 200, date '1985-03-09', 'Denver', date '2007-05-14', date '9999-12-31', 'Y'),
    (2, 3, 200, date '1985-03-09', 'Denver', date '2007-05-14', date '2010-01-31', 'N'),
    (2, 3, 200, date '1985-03-09', 'Boston', date '2010-02-01', date '2011-09-18', 'N'),
    (2, 3, 200, date '1985-03-09', 'Seattle', date '2011-09-19', date '9999-12-31', 'Y')
),

expected as (
    select
        scenario.employee_id,
        scenario.born_on,
        scenario.location,
        scenario.start_date,
        scenario.end_date,
        scenario.current_flag
    from scenario cross join {{ ref('today') }} as today
    where today.story_day between scenario.from_day and scenario.to_day
),

actual as (
    select * exclude (employee_key) from {{ ref('employee_locations') }}
),

counted as (
    select *, 1 as surplus from actual
    union all
    select *, -1 as surplus from expected
)

select * exclude (surplus), sum(surplus) as surplus_rows from counted
group by all
having sum(surplus) <> 0
