# These macros take keyword arguments, which dbt cannot check against an `arguments` list. Their descriptions have tables.
macros:
  - name: dimension
    description: "{{ doc('hindsight_dimension') }}"
  - name: fact
    description: "{{ doc('hindsight_fact') }}"
