with edits as (
    select
        salesperson_id,
        salesperson_name,
        region,
        modified_at
    from {{ ref('crm_edits') }}
    where arrives_on_day <= (select today.story_day from {{ ref('today') }} as today)
)

select * from edits
qualify row_number() over (partition by salesperson_id order by modified_at desc) = 1
