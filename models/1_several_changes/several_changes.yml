models:
  - name: dim_employee
    description: "{{ doc('example_1') }}"
    data_tests: [hindsight.valid_timeline, hindsight.matches_history, hindsight.no_conflicting_ties]
    columns:
      - {name: revision_key, description: "{{ doc('hindsight', 'hindsight_revision_key') }}"}
      - &employee_id {name: employee_id, description: The employee's key in the source.}
      - &born_on {name: born_on, description: Date of birth.}
      - &location {name: location, description: Where the employee worked during the revision.}
      - {name: revision_number, description: "{{ doc('hindsight', 'hindsight_revision_number') }}"}
      - {name: valid_from, description: "{{ doc('hindsight', 'hindsight_valid_from') }}"}
      - {name: valid_to, description: "{{ doc('hindsight', 'hindsight_valid_to') }}"}
      - {name: is_current, description: "{{ doc('hindsight', 'hindsight_is_current') }}"}

  - name: employee_locations
    description: >
      A thin view of [dim_employee](#!/model/model.hindsight.dim_employee) for readers who expect a Y/N flag. It
      leaves out the unknown member.
    columns:
      - {name: employee_key, description: "{{ doc('hindsight', 'hindsight_revision_key') }}", data_tests: [unique]}
      - *employee_id
      - *born_on
      - *location
      - {name: start_date, description: The first day at this location.}
      - {name: end_date, description: "The last day at this location, or 9999-12-31."}
      - {name: current_flag, description: "Y for the employee's present location, otherwise N."}
