models:
  - name: story_days
    description: >
      The days of the scenario that have been built. Each build adds the day in the var `story_day`, which is 1 by
      default. History is append-only, so the scenario only moves forward: delete `examples.duckdb` to start again.
    columns:
      - {name: story_day, description: "A day that has been built: 1, 2 or 3."}

  - name: today
    description: One row with the scenario's current day. The examples read only what has arrived by this day.
    columns:
      - {name: story_day, description: The latest day that has been built.}
      - {name: first_story_day, description: The earliest day that has been built.}
