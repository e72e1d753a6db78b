-- Sales stay with the region that they were made in. The naive report moves them all once the salesperson moves.
with scenario (from_day, to_day, report, region, amounts) as (
    values
    (1, 3, 'right', 'East Coast', [32000, 38000, 41000]),
    (1, 1, 'right', 'West Coast', [21000, 24000, 19000]),
    (2, 2, 'right', 'West Coast', [21000, 24000, 19000, 39000]),
    (3, 3, 'right', 'West Coast', [21000, 24000, 19000, 56000]),
    (1, 1, 'naive', 'East Coast', [32000, 38000, 41000]),
    (1, 1, 'naive', 'West Coast', [21000, 24000, 19000]),
    (2, 2, 'naive', 'West Coast', [53000, 62000, 60000, 39000]),
    (3, 3, 'naive', 'West Coast', [53000, 62000, 60000, 56000])
),

expected as (
    select reports.report, scenario.region, scenario.amounts
    from scenario
    cross join {{ ref('today') }} as today
    cross join (values ('right'), ('naive')) as reports (report)
    where
        today.story_day between scenario.from_day and scenario.to_day
        -- The source forgets the East Coast on day 2. A snapshot that starts then knows no more than the naive report.
        and scenario.report = if(today.first_story_day = 1, reports.report, 'naive')
),

actual as (
    select report, region, list(amount order by sales_quarter) as amounts
    from {{ ref('sales_by_region_chart') }}
    group by report, region
),

counted as (
    select *, 1 as surplus from actual
    union all
    select *, -1 as surplus from expected
)

select * exclude (surplus), sum(surplus) as surplus_rows from counted
group by all
having sum(surplus) <> 0
