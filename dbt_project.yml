name: hindsight
version: 0.2.0
config-version: 2
require-dbt-version: [">=1.10.18", "<2.0.0"]
profile: hindsight_examples

# What a project that installs the package gets.
macro-paths: [macros, tests/generic]

# The worked examples. dbt takes the profile from the root project, so under any other root these paths name a
# folder that does not exist. That project then parses none of the examples and keeps its own docs overview,
# which `enabled: false` could not give it.
model-paths: ["{{ 'models' if target.profile_name == 'hindsight_examples' else 'no_examples' }}"]
seed-paths: ["{{ 'seeds' if target.profile_name == 'hindsight_examples' else 'no_examples' }}"]
snapshot-paths: ["{{ 'snapshots' if target.profile_name == 'hindsight_examples' else 'no_examples' }}"]
analysis-paths: ["{{ 'analyses' if target.profile_name == 'hindsight_examples' else 'no_examples' }}"]
test-paths: ["{{ 'tests/examples' if target.profile_name == 'hindsight_examples' else 'no_examples' }}"]
asset-paths: [docs/images]

flags:
  send_anonymous_usage_stats: false
