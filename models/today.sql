select
    max(story_day) as story_day,
    min(story_day) as first_story_day
from {{ ref('story_days') }}
