# Every table that commit c65545b wrote for the models of test_migration.py. Never regenerate this file.
# Its `backup` to a schema gave exact copies of the three __history tables.
extracts:
  columns: revision_key bigint, id integer, colour varchar, revision_number bigint, valid_from date, valid_to date, is_current boolean
  rows:
  - [-1, null, null, 1, '1900-01-01', '9999-12-31', true]
  - [1, 1, red, 1, '2024-01-01', '9999-12-31', true]
  - [2, 2, red, 1, '2024-01-01', '2024-03-01', false]
  - [3, 3, red, 1, '2024-01-01', '2024-03-01', false]
  - [4, 2, blue, 2, '2024-03-01', '9999-12-31', true]
extracts__fingerprints:
  columns: id integer, _hs_deleted_at timestamp, _hs_print ubigint
  rows:
  - [1, null, 3238935343503046417]
  - [2, null, 10111474129690198373]
extracts__history:
  columns: id integer, colour varchar, on_day date, _hs_kind varchar, _hs_load bigint, _hs_seq bigint, _hs_at timestamp, _hs_deleted_at timestamp, _hs_note varchar
  rows:
  - [null, null, null, extract, 1, null, '2024-01-01 00:00:00', null, null]
  - [null, null, null, extract, 1, null, '2024-03-01 00:00:00', null, null]
  - [null, null, null, load, 1, 0, '2027-01-07 18:20:57.697220', null, '{"origin": "e10d22478c3149e668aeadc1710b8e51", "keying": 0, "last_seq": 5, "has_deletes": true, "has_rollbacks": false, "has_erasures": false, "key": ["id"], "attributes": ["colour"], "has_dates": true, "is_provisional": false, "format": 1, "run": "e10d22478c3149e668aeadc1710b8e51", "invocation": "339ba6f8-4e23-4c20-952f-cefb90543910", "action": "load", "types": {"id": "INTEGER", "colour": "VARCHAR", "on_day": "DATE"}}']
  - [null, null, null, load, 2, 1, '2027-01-07 18:20:59.927335', null, '{"origin": "e10d22478c3149e668aeadc1710b8e51", "keying": 0, "last_seq": 6, "has_deletes": true, "has_rollbacks": false, "has_erasures": false, "key": ["id"], "attributes": ["colour"], "has_dates": true, "is_provisional": false, "format": 1, "run": "e5242fc8239d43c43d8f32cb057a9e31", "invocation": "f473aa32-1ab8-4246-8fd1-501284a8b971", "action": "load", "types": {"id": "INTEGER", "colour": "VARCHAR", "on_day": "DATE"}}']
  - [1, red, '2024-01-01', row, 1, 1, '2024-01-01 00:00:00', null, null]
  - [2, bleu, '2024-03-01', row, 1, 4, '2024-03-01 00:00:00', null, null]
  - [2, blue, '2024-03-01', row, 2, 6, '2024-03-01 00:00:00', null, null]
  - [2, red, '2024-01-01', row, 1, 2, '2024-01-01 00:00:00', null, null]
  - [3, null, '2024-03-01', gone, 1, 5, '2024-03-01 00:00:00', '2024-03-01 00:00:00', null]
  - [3, red, '2024-01-01', row, 1, 3, '2024-01-01 00:00:00', null, null]
extracts__loads:
  columns: load_number bigint, loaded_at timestamp, invocation_id varchar, action varchar, rows_recorded bigint, revisions_new bigint, revisions_closed bigint, revisions_changed bigint, revisions_removed bigint, settings varchar, state varchar, is_trusted boolean
  rows:
  - [1, '2027-01-07 18:20:57.697220', 339ba6f8-4e23-4c20-952f-cefb90543910, load, 5, 4, 0, 0, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": true, "tiebreak": [], "deleted_at": null, "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "extracts__history", "loads": "extracts__loads", "fingerprints": "extracts__fingerprints"}}', '{"marker": "e10d22478c3149e668aeadc1710b8e51", "origin": "e10d22478c3149e668aeadc1710b8e51", "keying": 0, "layout": "1f23256f9eb80a205c4d197735da3e50", "fingerprints": "d58dc61e6f134821b0d94020955ea291", "epoch": "e10d22478c3149e668aeadc1710b8e51", "changed": 1, "depth": 2, "is_tracked": true, "backups": []}', true]
  - [2, '2027-01-07 18:20:59.927335', f473aa32-1ab8-4246-8fd1-501284a8b971, load, 1, 0, 0, 1, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": true, "tiebreak": [], "deleted_at": null, "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "extracts__history", "loads": "extracts__loads", "fingerprints": "extracts__fingerprints"}}', '{"marker": "e5242fc8239d43c43d8f32cb057a9e31", "origin": "e10d22478c3149e668aeadc1710b8e51", "keying": 0, "layout": "1f23256f9eb80a205c4d197735da3e50", "fingerprints": "d58dc61e6f134821b0d94020955ea291", "epoch": "e10d22478c3149e668aeadc1710b8e51", "changed": 2, "depth": 2, "is_tracked": true, "backups": ["\"warehouse\".\"vault\".\"extracts__history\"", "./parquet/extracts__history.parquet"]}', true]
fct:
  columns: row_id bigint, sale integer, id integer, sold_on date, dim_key bigint
  rows:
  - [1, 1, 1, '2024-02-01', 1]
  - [2, 2, 1, '2024-05-01', 10]
  - [3, 3, 3, '2024-02-01', 3]
  - [4, 5, 4, '2024-02-01', 5]
fct__held:
  columns: sale integer, id integer, sold_on date
  rows:
  - [4, 7, '2024-02-01']
fct__loads:
  columns: load_number bigint, loaded_at timestamp, invocation_id varchar, action varchar, rows_loaded bigint, keys_repaired bigint, rows_unknown bigint, rows_held bigint, settings varchar, state varchar, is_trusted boolean
  rows:
  - [1, '2027-01-07 18:20:59.070948', 339ba6f8-4e23-4c20-952f-cefb90543910, load, 4, 0, 0, 1, '{"unique_key": ["sale"], "append": false, "tiebreak": [], "row_id": "row_id", "changed_at": null, "lookups": {"dim_key": {"dimension": "feed", "match": {"id": "id"}, "at": "sold_on", "latest": false, "returns": null, "valid_from": null, "valid_to": null, "end_dates": "exclusive", "ignore_case": false, "unmatched": "hold"}}, "kind": "fact", "side_tables": {"loads": "fct__loads", "repairs": "fct__repairs", "held": "fct__held"}}', '{"marks": {"dim_key": {"dimension": "feed", "path": {"database": "warehouse", "schema": "shop", "identifier": "feed"}, "definition": "d8efabc8fa38311d95210194cde731ca", "epoch": "03437feea0771a90298a977b91cf0d3c", "origin": "03437feea0771a90298a977b91cf0d3c", "keying": 0, "load": 1}}, "layout": "19d60a66ef4ba7b59aaa102fab90abaf"}', true]
  - [2, '2027-01-07 18:21:00.740700', f473aa32-1ab8-4246-8fd1-501284a8b971, load, 0, 1, 0, 1, '{"unique_key": ["sale"], "append": false, "tiebreak": [], "row_id": "row_id", "changed_at": null, "lookups": {"dim_key": {"dimension": "feed", "match": {"id": "id"}, "at": "sold_on", "latest": false, "returns": null, "valid_from": null, "valid_to": null, "end_dates": "exclusive", "ignore_case": false, "unmatched": "hold"}}, "kind": "fact", "side_tables": {"loads": "fct__loads", "repairs": "fct__repairs", "held": "fct__held"}}', '{"marks": {"dim_key": {"dimension": "feed", "path": {"database": "warehouse", "schema": "shop", "identifier": "feed"}, "definition": "d8efabc8fa38311d95210194cde731ca", "epoch": "03437feea0771a90298a977b91cf0d3c", "origin": "03437feea0771a90298a977b91cf0d3c", "keying": 0, "load": 2}}, "layout": "19d60a66ef4ba7b59aaa102fab90abaf"}', false]
  - [3, '2027-01-07 18:21:02.823849', 419f5a39-0769-4b17-8107-4d4a77b017ed, load, 0, 0, 0, 1, '{"unique_key": ["sale"], "append": false, "tiebreak": [], "row_id": "row_id", "changed_at": null, "lookups": {"dim_key": {"dimension": "feed", "match": {"id": "id"}, "at": "sold_on", "latest": false, "returns": null, "valid_from": null, "valid_to": null, "end_dates": "exclusive", "ignore_case": false, "unmatched": "hold"}}, "kind": "fact", "side_tables": {"loads": "fct__loads", "repairs": "fct__repairs", "held": "fct__held"}}', '{"marks": {"dim_key": {"dimension": "feed", "path": {"database": "warehouse", "schema": "shop", "identifier": "feed"}, "definition": "d8efabc8fa38311d95210194cde731ca", "epoch": "ed612d4ca67e87fba3b273a728712f26", "origin": "03437feea0771a90298a977b91cf0d3c", "keying": 0, "load": 6}}, "layout": "19d60a66ef4ba7b59aaa102fab90abaf"}', true]
fct__repairs:
  columns: load_number bigint, loaded_at timestamp, lookup varchar, old_key varchar, new_key varchar, row_count bigint
  rows:
  - [2, '2027-01-07 18:21:00.740700', dim_key, '1', '10', 1]
feed:
  columns: revision_key bigint, id integer, colour varchar, email varchar, revision_number bigint, valid_from date, valid_to date, is_current boolean
  rows:
  - [-1, null, null, null, 1, '1900-01-01', '9999-12-31', true]
  - [1, 1, red, a, 1, '2024-01-01', '2024-04-01', false]
  - [2, 2, pink, null, 1, '2024-01-01', '9999-12-31', true]
  - [3, 3, gold, c, 1, '2024-01-01', '9999-12-31', false]
  - [5, 4, cyan, d, 1, '2024-01-01', '9999-12-31', true]
  - [6, 5, grey, e, 1, '2024-01-01', '2024-03-01', false]
  - [10, 1, green, a, 2, '2024-04-01', '9999-12-31', true]
feed__fingerprints:
  columns: id integer, _hs_deleted_at timestamp, _hs_print ubigint
  rows:
  - [1, null, 6124904191788972773]
  - [1, null, 12950836930505837071]
  - [2, null, 1909857448878941735]
  - [3, '9999-12-31 00:00:00', 4639971338525279270]
  - [4, null, 4227178942046591570]
  - [4, null, 7477645599307903184]
  - [4, null, 8684283658354107855]
  - [5, '2024-03-01 00:00:00', 5064708141211311282]
feed__history:
  columns: id integer, colour varchar, on_day date, email varchar, version integer, gone date, _hs_kind varchar, _hs_load bigint, _hs_seq bigint, _hs_at timestamp, _hs_deleted_at timestamp, _hs_note varchar
  rows:
  - [null, null, null, null, null, null, load, 1, 0, '2027-01-07 18:20:58.736565', null, '{"origin": "03437feea0771a90298a977b91cf0d3c", "keying": 0, "last_seq": 7, "has_deletes": true, "has_rollbacks": false, "has_erasures": false, "key": ["id"], "attributes": ["colour", "email"], "has_dates": true, "is_provisional": false, "format": 1, "run": "03437feea0771a90298a977b91cf0d3c", "invocation": "339ba6f8-4e23-4c20-952f-cefb90543910", "action": "load", "types": {"id": "INTEGER", "colour": "VARCHAR", "on_day": "DATE", "email": "VARCHAR", "version": "INTEGER", "gone": "DATE"}}']
  - [null, null, null, null, null, null, load, 2, 1, '2027-01-07 18:21:00.272940', null, '{"origin": "03437feea0771a90298a977b91cf0d3c", "keying": 0, "last_seq": 10, "has_deletes": true, "has_rollbacks": false, "has_erasures": false, "key": ["id"], "attributes": ["colour", "email"], "has_dates": true, "is_provisional": false, "format": 1, "run": "322193c18cb5a8c61cec5aa45913252d", "invocation": "f473aa32-1ab8-4246-8fd1-501284a8b971", "action": "load", "types": {"id": "INTEGER", "colour": "VARCHAR", "on_day": "DATE", "email": "VARCHAR", "version": "INTEGER", "gone": "DATE"}}']
  - [null, null, null, null, null, null, load, 3, 2, '2027-01-07 18:21:01.327667', null, '{"origin": "03437feea0771a90298a977b91cf0d3c", "keying": 0, "last_seq": 12, "has_deletes": true, "has_rollbacks": false, "has_erasures": false, "key": ["id"], "attributes": ["colour", "email"], "has_dates": true, "is_provisional": false, "format": 1, "run": "71090831b39d68c9b82a9a5e9ab10b91", "invocation": "873cecd3-63d7-4eb1-a8fb-c8cef7eee4d1", "action": "load", "types": {"id": "INTEGER", "colour": "VARCHAR", "on_day": "DATE", "email": "VARCHAR", "version": "INTEGER", "gone": "DATE"}}']
  - [null, null, null, null, null, null, load, 4, 3, '2027-01-07 18:21:01.650888', null, '{"origin": "03437feea0771a90298a977b91cf0d3c", "keying": 0, "last_seq": 12, "has_deletes": true, "has_rollbacks": true, "has_erasures": false, "key": ["id"], "attributes": ["colour", "email"], "has_dates": true, "is_provisional": false, "format": 1, "run": "8128a077c1e0e06f757701977d2e1425", "invocation": "5f9cd164-e90d-4c3d-9570-9d16fabbe317", "action": "rollback", "types": {"id": "INTEGER", "colour": "VARCHAR", "on_day": "DATE", "email": "VARCHAR", "version": "INTEGER", "gone": "DATE"}}']
  - [null, null, null, null, null, null, load, 5, 4, '2027-01-07 18:21:01.977125', null, '{"origin": "03437feea0771a90298a977b91cf0d3c", "keying": 0, "last_seq": 12, "has_deletes": true, "has_rollbacks": true, "has_erasures": true, "key": ["id"], "attributes": ["colour", "email"], "has_dates": true, "is_provisional": false, "format": 1, "run": "ed612d4ca67e87fba3b273a728712f26", "invocation": "29afc15e-ea44-42c5-91d3-67cb5f0fc85c", "action": "erase", "types": {"id": "INTEGER", "colour": "VARCHAR", "on_day": "DATE", "email": "VARCHAR", "version": "INTEGER", "gone": "DATE"}}']
  - [null, null, null, null, null, null, load, 6, 5, '2027-01-07 18:21:02.556944', null, '{"origin": "03437feea0771a90298a977b91cf0d3c", "keying": 0, "last_seq": 13, "has_deletes": true, "has_rollbacks": true, "has_erasures": true, "key": ["id"], "attributes": ["colour", "email"], "has_dates": true, "is_provisional": false, "format": 1, "run": "b12766f176de9e766d9fae46d5fd0940", "invocation": "419f5a39-0769-4b17-8107-4d4a77b017ed", "action": "load", "types": {"id": "INTEGER", "colour": "VARCHAR", "on_day": "DATE", "email": "VARCHAR", "version": "INTEGER", "gone": "DATE"}}']
  - [null, null, null, null, null, null, undone, 4, 3, '2027-01-07 18:21:01.650888', null, null]
  - [1, green, '2024-04-01', a, 1, null, row, 2, 10, '2024-04-01 00:00:00', null, null]
  - [1, rde, '2024-01-01', a, 1, null, row, 1, 1, '2024-01-01 00:00:00', null, null]
  - [1, red, '2024-01-01', a, 1, null, row, 2, 8, '2024-01-01 00:00:00', null, null]
  - [1, undone, '2024-06-01', a, 1, null, row, 3, 12, '2024-06-01 00:00:00', null, null]
  - [2, null, null, null, null, null, erase, 5, null, '2027-01-07 18:21:01.977125', null, email]
  - [2, pink, '2024-01-01', null, 1, null, row, 1, 2, '2024-01-01 00:00:00', null, null]
  - [3, gold, '2024-01-01', c, 1, '9999-12-31', row, 1, 3, '2024-01-01 00:00:00', '9999-12-31 00:00:00', null]
  - [4, cyan, '2024-01-01', d, 3, null, row, 6, 13, '2024-01-01 00:00:00', null, null]
  - [4, outranked, '2024-01-01', d, 1, null, row, 2, 9, '2024-01-01 00:00:00', null, null]
  - [4, teal, '2024-01-01', d, 2, null, row, 1, 5, '2024-01-01 00:00:00', null, null]
  - [5, grey, '2024-01-01', e, 1, '2024-03-01', row, 1, 6, '2024-01-01 00:00:00', '2024-03-01 00:00:00', null]
  - [6, undone, '2024-01-01', f, 1, null, row, 3, 11, '2024-01-01 00:00:00', null, null]
feed__loads:
  columns: load_number bigint, loaded_at timestamp, invocation_id varchar, action varchar, rows_recorded bigint, revisions_new bigint, revisions_closed bigint, revisions_changed bigint, revisions_removed bigint, settings varchar, state varchar, is_trusted boolean
  rows:
  - [1, '2027-01-07 18:20:58.736565', 339ba6f8-4e23-4c20-952f-cefb90543910, load, 5, 5, 0, 0, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": false, "tiebreak": ["version"], "deleted_at": "gone", "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "feed__history", "loads": "feed__loads", "fingerprints": "feed__fingerprints"}}', '{"marker": "03437feea0771a90298a977b91cf0d3c", "origin": "03437feea0771a90298a977b91cf0d3c", "keying": 0, "layout": "d6fb1e79e5a0d30ab295636237c275ac", "fingerprints": "4171c12d9ab4b8aa693a01ad8103247c", "epoch": "03437feea0771a90298a977b91cf0d3c", "changed": 1, "depth": 1, "is_tracked": true, "backups": []}', true]
  - [2, '2027-01-07 18:21:00.272940', f473aa32-1ab8-4246-8fd1-501284a8b971, load, 3, 1, 1, 0, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": false, "tiebreak": ["version"], "deleted_at": "gone", "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "feed__history", "loads": "feed__loads", "fingerprints": "feed__fingerprints"}}', '{"marker": "322193c18cb5a8c61cec5aa45913252d", "origin": "03437feea0771a90298a977b91cf0d3c", "keying": 0, "layout": "d6fb1e79e5a0d30ab295636237c275ac", "fingerprints": "4171c12d9ab4b8aa693a01ad8103247c", "epoch": "03437feea0771a90298a977b91cf0d3c", "changed": 2, "depth": 2, "is_tracked": true, "backups": []}', true]
  - [3, '2027-01-07 18:21:01.327667', 873cecd3-63d7-4eb1-a8fb-c8cef7eee4d1, load, 2, 2, 1, 0, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": false, "tiebreak": ["version"], "deleted_at": "gone", "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "feed__history", "loads": "feed__loads", "fingerprints": "feed__fingerprints"}}', '{"marker": "71090831b39d68c9b82a9a5e9ab10b91", "origin": "03437feea0771a90298a977b91cf0d3c", "keying": 0, "layout": "d6fb1e79e5a0d30ab295636237c275ac", "fingerprints": "4171c12d9ab4b8aa693a01ad8103247c", "epoch": "03437feea0771a90298a977b91cf0d3c", "changed": 3, "depth": 3, "is_tracked": true, "backups": []}', false]
  - [4, '2027-01-07 18:21:01.650888', 5f9cd164-e90d-4c3d-9570-9d16fabbe317, rollback, 0, 6, 0, 0, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": false, "tiebreak": ["version"], "deleted_at": "gone", "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "feed__history", "loads": "feed__loads", "fingerprints": "feed__fingerprints"}}', '{"marker": "8128a077c1e0e06f757701977d2e1425", "origin": "03437feea0771a90298a977b91cf0d3c", "keying": 0, "layout": "d6fb1e79e5a0d30ab295636237c275ac", "fingerprints": null, "epoch": "8128a077c1e0e06f757701977d2e1425", "changed": 4, "depth": 2, "is_tracked": true, "backups": []}', false]
  - [5, '2027-01-07 18:21:01.977125', 29afc15e-ea44-42c5-91d3-67cb5f0fc85c, erase, 0, 6, 0, 0, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": false, "tiebreak": ["version"], "deleted_at": "gone", "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "feed__history", "loads": "feed__loads", "fingerprints": "feed__fingerprints"}}', '{"marker": "ed612d4ca67e87fba3b273a728712f26", "origin": "03437feea0771a90298a977b91cf0d3c", "keying": 0, "layout": "d6fb1e79e5a0d30ab295636237c275ac", "fingerprints": null, "epoch": "ed612d4ca67e87fba3b273a728712f26", "changed": 5, "depth": 2, "is_tracked": true, "backups": []}', true]
  - [6, '2027-01-07 18:21:02.556944', 419f5a39-0769-4b17-8107-4d4a77b017ed, load, 1, 0, 0, 1, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": false, "tiebreak": ["version"], "deleted_at": "gone", "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "feed__history", "loads": "feed__loads", "fingerprints": "feed__fingerprints"}}', '{"marker": "b12766f176de9e766d9fae46d5fd0940", "origin": "03437feea0771a90298a977b91cf0d3c", "keying": 0, "layout": "d6fb1e79e5a0d30ab295636237c275ac", "fingerprints": "4171c12d9ab4b8aa693a01ad8103247c", "epoch": "ed612d4ca67e87fba3b273a728712f26", "changed": 6, "depth": 2, "is_tracked": true, "backups": ["\"warehouse\".\"vault\".\"feed__history\"", "./parquet/feed__history.parquet"]}', true]
sample:
  columns: revision_key bigint, id integer, colour varchar, revision_number bigint, valid_from timestamp, valid_to timestamp, is_current boolean
  rows:
  - [-1, null, null, 1, '1900-01-01 00:00:00', '9999-12-31 00:00:00', true]
  - [1, 1, red, 1, '2024-01-01 00:00:00', '2024-03-01 00:00:00', false]
  - [2, 2, red, 1, '2024-01-01 00:00:00', '2024-03-01 00:00:00', false]
  - [3, 1, blue, 2, '2024-03-01 00:00:00', '9999-12-31 00:00:00', true]
sample__fingerprints:
  columns: id integer, _hs_deleted_at timestamp, _hs_print ubigint
  rows:
  - [1, null, 1320563373719101089]
sample__history:
  columns: id integer, colour varchar, _hs_kind varchar, _hs_load bigint, _hs_seq bigint, _hs_at timestamp, _hs_deleted_at timestamp, _hs_note varchar
  rows:
  - [null, null, extract, 1, null, '2024-01-01 00:00:00', null, null]
  - [null, null, extract, 2, null, '2024-03-01 00:00:00', null, null]
  - [null, null, load, 1, 0, '2027-01-07 18:20:58.884649', null, '{"origin": "b5d87fdd72df04636f7fd8019d4fb9e5", "keying": 0, "last_seq": 2, "has_deletes": false, "has_rollbacks": false, "has_erasures": false, "key": ["id"], "attributes": ["colour"], "has_dates": false, "is_provisional": false, "format": 1, "run": "b5d87fdd72df04636f7fd8019d4fb9e5", "invocation": "339ba6f8-4e23-4c20-952f-cefb90543910", "action": "load", "types": {"id": "INTEGER", "colour": "VARCHAR"}}']
  - [null, null, load, 2, 1, '2027-01-07 18:21:00.561399', null, '{"origin": "b5d87fdd72df04636f7fd8019d4fb9e5", "keying": 0, "last_seq": 4, "has_deletes": true, "has_rollbacks": false, "has_erasures": false, "key": ["id"], "attributes": ["colour"], "has_dates": false, "is_provisional": false, "format": 1, "run": "5dd076f06d1c9367c8734e87b099bb5d", "invocation": "f473aa32-1ab8-4246-8fd1-501284a8b971", "action": "load", "types": {"id": "INTEGER", "colour": "VARCHAR"}}']
  - [1, blue, row, 2, 3, '2024-03-01 00:00:00', null, null]
  - [1, red, row, 1, 1, '2024-01-01 00:00:00', null, null]
  - [2, null, gone, 2, 4, '2024-03-01 00:00:00', '2024-03-01 00:00:00', null]
  - [2, red, row, 1, 2, '2024-01-01 00:00:00', null, null]
sample__loads:
  columns: load_number bigint, loaded_at timestamp, invocation_id varchar, action varchar, rows_recorded bigint, revisions_new bigint, revisions_closed bigint, revisions_changed bigint, revisions_removed bigint, settings varchar, state varchar, is_trusted boolean
  rows:
  - [1, '2027-01-07 18:20:58.884649', 339ba6f8-4e23-4c20-952f-cefb90543910, load, 2, 2, 0, 0, 0, '{"key": ["id"], "effective_at": null, "full_extracts": false, "tiebreak": [], "deleted_at": null, "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "sample__history", "loads": "sample__loads", "fingerprints": "sample__fingerprints"}}', '{"marker": "b5d87fdd72df04636f7fd8019d4fb9e5", "origin": "b5d87fdd72df04636f7fd8019d4fb9e5", "keying": 0, "layout": "a0a7a89152bc3d90e3b6d2d35a707fe9", "fingerprints": "d58dc61e6f134821b0d94020955ea291", "epoch": "b5d87fdd72df04636f7fd8019d4fb9e5", "changed": 1, "depth": 1, "is_tracked": true, "backups": []}', true]
  - [2, '2027-01-07 18:21:00.561399', f473aa32-1ab8-4246-8fd1-501284a8b971, load, 2, 1, 2, 0, 0, '{"key": ["id"], "effective_at": null, "full_extracts": false, "tiebreak": [], "deleted_at": null, "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "sample__history", "loads": "sample__loads", "fingerprints": "sample__fingerprints"}}', '{"marker": "5dd076f06d1c9367c8734e87b099bb5d", "origin": "b5d87fdd72df04636f7fd8019d4fb9e5", "keying": 0, "layout": "a0a7a89152bc3d90e3b6d2d35a707fe9", "fingerprints": "d58dc61e6f134821b0d94020955ea291", "epoch": "b5d87fdd72df04636f7fd8019d4fb9e5", "changed": 2, "depth": 2, "is_tracked": true, "backups": ["\"warehouse\".\"vault\".\"sample__history\"", "./parquet/sample__history.parquet"]}', true]
