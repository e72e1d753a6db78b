# The warehouse of the worked examples. A project that installs hindsight uses its own profile.
hindsight_examples:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: examples.duckdb
      threads: 1
