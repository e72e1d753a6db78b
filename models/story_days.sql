{{ config(materialized='incremental', unique_key='story_day', full_refresh=false) }}

{% set day = var('story_day', 1) %}
{% if day | string not in ['1', '2', '3'] %}
    {{ exceptions.raise_compiler_error('The var story_day must be 1, 2 or 3, and it is ' ~ day ~ '.') }}
{% endif %}

select {{ day }} as story_day
