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
  columns: id integer, _hs_deleted_at timestamp, _hs_print bigint
  rows:
  - [1, null, 1157983533906148418]
  - [2, null, 6802973330029270576]
extracts__history:
  columns: id integer, colour varchar, on_day date, _hs_kind varchar, _hs_load bigint, _hs_seq bigint, _hs_at timestamp, _hs_deleted_at timestamp, _hs_note varchar
  rows:
  - [null, null, null, extract, 1, null, '2024-01-01 00:00:00', null, null]
  - [null, null, null, extract, 1, null, '2024-03-01 00:00:00', null, null]
  - [null, null, null, load, 1, 0, '2027-01-07 18:21:16.089045', null, '{"origin": "99a0f588e6e4e1c6b2826332644ed75a", "keying": 0, "last_seq": 5, "has_deletes": true, "has_rollbacks": false, "has_erasures": false, "key": ["id"], "attributes": ["colour"], "has_dates": true, "is_provisional": false, "format": 1, "run": "99a0f588e6e4e1c6b2826332644ed75a", "invocation": "43c1009f-1cc5-48a2-832e-7622fdce4d8e", "action": "load", "types": {"id": "integer", "colour": "text", "on_day": "date"}}']
  - [null, null, null, load, 2, 1, '2027-01-07 18:21:17.792654', null, '{"origin": "99a0f588e6e4e1c6b2826332644ed75a", "keying": 0, "last_seq": 6, "has_deletes": true, "has_rollbacks": false, "has_erasures": false, "key": ["id"], "attributes": ["colour"], "has_dates": true, "is_provisional": false, "format": 1, "run": "b745d63bb6a11d2cd17d9a4c71ca28a1", "invocation": "e8145194-408d-42e3-b302-e09961109905", "action": "load", "types": {"id": "integer", "colour": "text", "on_day": "date"}}']
  - [1, red, '2024-01-01', row, 1, 1, '2024-01-01 00:00:00', null, null]
  - [2, bleu, '2024-03-01', row, 1, 4, '2024-03-01 00:00:00', null, null]
  - [2, blue, '2024-03-01', row, 2, 6, '2024-03-01 00:00:00', null, null]
  - [2, red, '2024-01-01', row, 1, 2, '2024-01-01 00:00:00', null, null]
  - [3, null, '2024-03-01', gone, 1, 5, '2024-03-01 00:00:00', '2024-03-01 00:00:00', null]
  - [3, red, '2024-01-01', row, 1, 3, '2024-01-01 00:00:00', null, null]
extracts__loads:
  columns: load_number bigint, loaded_at timestamp, invocation_id varchar, action varchar, rows_recorded bigint, revisions_new bigint, revisions_closed bigint, revisions_changed bigint, revisions_removed bigint, settings varchar, state varchar, is_trusted boolean
  rows:
  - [1, '2027-01-07 18:21:16.089045', 43c1009f-1cc5-48a2-832e-7622fdce4d8e, load, 5, 4, 0, 0, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": true, "tiebreak": [], "deleted_at": null, "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "extracts__history", "loads": "extracts__loads", "fingerprints": "extracts__fingerprints"}}', '{"marker": "99a0f588e6e4e1c6b2826332644ed75a", "origin": "99a0f588e6e4e1c6b2826332644ed75a", "keying": 0, "layout": "94d897abca64dd7dd00b666156eb3b5c", "fingerprints": "b3cdfd3a2347f7e3ba0c4c9b84d09be3", "epoch": "99a0f588e6e4e1c6b2826332644ed75a", "changed": 1, "depth": 2, "is_tracked": true, "backups": []}', true]
  - [2, '2027-01-07 18:21:17.792654', e8145194-408d-42e3-b302-e09961109905, load, 1, 0, 0, 1, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": true, "tiebreak": [], "deleted_at": null, "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "extracts__history", "loads": "extracts__loads", "fingerprints": "extracts__fingerprints"}}', '{"marker": "b745d63bb6a11d2cd17d9a4c71ca28a1", "origin": "99a0f588e6e4e1c6b2826332644ed75a", "keying": 0, "layout": "94d897abca64dd7dd00b666156eb3b5c", "fingerprints": "b3cdfd3a2347f7e3ba0c4c9b84d09be3", "epoch": "99a0f588e6e4e1c6b2826332644ed75a", "changed": 2, "depth": 2, "is_tracked": true, "backups": ["\"hindsight\".\"vault\".\"extracts__history\""]}', true]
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
  - [1, '2027-01-07 18:21:17.189822', 43c1009f-1cc5-48a2-832e-7622fdce4d8e, load, 4, 0, 0, 1, '{"unique_key": ["sale"], "append": false, "tiebreak": [], "row_id": "row_id", "changed_at": null, "lookups": {"dim_key": {"dimension": "feed", "match": {"id": "id"}, "at": "sold_on", "latest": false, "returns": null, "valid_from": null, "valid_to": null, "end_dates": "exclusive", "ignore_case": false, "unmatched": "hold"}}, "kind": "fact", "side_tables": {"loads": "fct__loads", "repairs": "fct__repairs", "held": "fct__held"}}', '{"marks": {"dim_key": {"dimension": "feed", "path": {"database": "hindsight", "schema": "shop", "identifier": "feed"}, "definition": "044997c1e5f0fb9ef881e43e605f515e", "epoch": "51f60354fbb5c619886e6b75a4450462", "origin": "51f60354fbb5c619886e6b75a4450462", "keying": 0, "load": 1}}, "layout": "7dce9a6ea97500d66d69c3fa430388dd"}', true]
  - [2, '2027-01-07 18:21:18.421183', e8145194-408d-42e3-b302-e09961109905, load, 0, 1, 0, 1, '{"unique_key": ["sale"], "append": false, "tiebreak": [], "row_id": "row_id", "changed_at": null, "lookups": {"dim_key": {"dimension": "feed", "match": {"id": "id"}, "at": "sold_on", "latest": false, "returns": null, "valid_from": null, "valid_to": null, "end_dates": "exclusive", "ignore_case": false, "unmatched": "hold"}}, "kind": "fact", "side_tables": {"loads": "fct__loads", "repairs": "fct__repairs", "held": "fct__held"}}', '{"marks": {"dim_key": {"dimension": "feed", "path": {"database": "hindsight", "schema": "shop", "identifier": "feed"}, "definition": "044997c1e5f0fb9ef881e43e605f515e", "epoch": "51f60354fbb5c619886e6b75a4450462", "origin": "51f60354fbb5c619886e6b75a4450462", "keying": 0, "load": 2}}, "layout": "7dce9a6ea97500d66d69c3fa430388dd"}', false]
  - [3, '2027-01-07 18:21:19.891929', 0df41431-6be5-411b-840c-36286138764d, load, 0, 0, 0, 1, '{"unique_key": ["sale"], "append": false, "tiebreak": [], "row_id": "row_id", "changed_at": null, "lookups": {"dim_key": {"dimension": "feed", "match": {"id": "id"}, "at": "sold_on", "latest": false, "returns": null, "valid_from": null, "valid_to": null, "end_dates": "exclusive", "ignore_case": false, "unmatched": "hold"}}, "kind": "fact", "side_tables": {"loads": "fct__loads", "repairs": "fct__repairs", "held": "fct__held"}}', '{"marks": {"dim_key": {"dimension": "feed", "path": {"database": "hindsight", "schema": "shop", "identifier": "feed"}, "definition": "044997c1e5f0fb9ef881e43e605f515e", "epoch": "85e8bb867aa0a9fc39a2f0683a124fdc", "origin": "51f60354fbb5c619886e6b75a4450462", "keying": 0, "load": 6}}, "layout": "7dce9a6ea97500d66d69c3fa430388dd"}', true]
fct__repairs:
  columns: load_number bigint, loaded_at timestamp, lookup varchar, old_key varchar, new_key varchar, row_count bigint
  rows:
  - [2, '2027-01-07 18:21:18.421183', dim_key, '1', '10', 1]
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
  columns: id integer, _hs_deleted_at timestamp, _hs_print bigint
  rows:
  - [1, null, -4751728544784320479]
  - [1, null, 5985183455368205274]
  - [2, null, 3368322620212949572]
  - [3, '9999-12-31 00:00:00', 1587276607038867946]
  - [4, null, -5630674762765386657]
  - [4, null, 202788711456043382]
  - [4, null, 5470506280630767143]
  - [5, '2024-03-01 00:00:00', -4821750246410849028]
feed__history:
  columns: id integer, colour varchar, on_day date, email varchar, version integer, gone date, _hs_kind varchar, _hs_load bigint, _hs_seq bigint, _hs_at timestamp, _hs_deleted_at timestamp, _hs_note varchar
  rows:
  - [null, null, null, null, null, null, load, 1, 0, '2027-01-07 18:21:16.889325', null, '{"origin": "51f60354fbb5c619886e6b75a4450462", "keying": 0, "last_seq": 7, "has_deletes": true, "has_rollbacks": false, "has_erasures": false, "key": ["id"], "attributes": ["colour", "email"], "has_dates": true, "is_provisional": false, "format": 1, "run": "51f60354fbb5c619886e6b75a4450462", "invocation": "43c1009f-1cc5-48a2-832e-7622fdce4d8e", "action": "load", "types": {"id": "integer", "colour": "text", "on_day": "date", "email": "text", "version": "integer", "gone": "date"}}']
  - [null, null, null, null, null, null, load, 2, 1, '2027-01-07 18:21:18.106192', null, '{"origin": "51f60354fbb5c619886e6b75a4450462", "keying": 0, "last_seq": 10, "has_deletes": true, "has_rollbacks": false, "has_erasures": false, "key": ["id"], "attributes": ["colour", "email"], "has_dates": true, "is_provisional": false, "format": 1, "run": "4c1f2d1a49254a4ea82a9067c46cc4ce", "invocation": "e8145194-408d-42e3-b302-e09961109905", "action": "load", "types": {"id": "integer", "colour": "text", "on_day": "date", "email": "text", "version": "integer", "gone": "date"}}']
  - [null, null, null, null, null, null, load, 3, 2, '2027-01-07 18:21:18.791812', null, '{"origin": "51f60354fbb5c619886e6b75a4450462", "keying": 0, "last_seq": 12, "has_deletes": true, "has_rollbacks": false, "has_erasures": false, "key": ["id"], "attributes": ["colour", "email"], "has_dates": true, "is_provisional": false, "format": 1, "run": "a5c8b52ef78a69e72eb3a488b71883bb", "invocation": "b6f5af9d-b935-41b2-9071-f9a84b7f6e91", "action": "load", "types": {"id": "integer", "colour": "text", "on_day": "date", "email": "text", "version": "integer", "gone": "date"}}']
  - [null, null, null, null, null, null, load, 4, 3, '2027-01-07 18:21:19.063556', null, '{"origin": "51f60354fbb5c619886e6b75a4450462", "keying": 0, "last_seq": 12, "has_deletes": true, "has_rollbacks": true, "has_erasures": false, "key": ["id"], "attributes": ["colour", "email"], "has_dates": true, "is_provisional": false, "format": 1, "run": "016ca6559e2e5dba3eb8ea53afd672a8", "invocation": "cf3bdab5-7261-40d3-a794-ff63d4dee005", "action": "rollback", "types": {"id": "integer", "colour": "text", "on_day": "date", "email": "text", "version": "integer", "gone": "date"}}']
  - [null, null, null, null, null, null, load, 5, 4, '2027-01-07 18:21:19.261328', null, '{"origin": "51f60354fbb5c619886e6b75a4450462", "keying": 0, "last_seq": 12, "has_deletes": true, "has_rollbacks": true, "has_erasures": true, "key": ["id"], "attributes": ["colour", "email"], "has_dates": true, "is_provisional": false, "format": 1, "run": "85e8bb867aa0a9fc39a2f0683a124fdc", "invocation": "eb16000b-3327-40a9-96c7-011e5623f800", "action": "erase", "types": {"id": "integer", "colour": "text", "on_day": "date", "email": "text", "version": "integer", "gone": "date"}}']
  - [null, null, null, null, null, null, load, 6, 5, '2027-01-07 18:21:19.630778', null, '{"origin": "51f60354fbb5c619886e6b75a4450462", "keying": 0, "last_seq": 13, "has_deletes": true, "has_rollbacks": true, "has_erasures": true, "key": ["id"], "attributes": ["colour", "email"], "has_dates": true, "is_provisional": false, "format": 1, "run": "614f93cc615c22dbdc808159cdb3172e", "invocation": "0df41431-6be5-411b-840c-36286138764d", "action": "load", "types": {"id": "integer", "colour": "text", "on_day": "date", "email": "text", "version": "integer", "gone": "date"}}']
  - [null, null, null, null, null, null, undone, 4, 3, '2027-01-07 18:21:19.063556', null, null]
  - [1, green, '2024-04-01', a, 1, null, row, 2, 10, '2024-04-01 00:00:00', null, null]
  - [1, rde, '2024-01-01', a, 1, null, row, 1, 1, '2024-01-01 00:00:00', null, null]
  - [1, red, '2024-01-01', a, 1, null, row, 2, 8, '2024-01-01 00:00:00', null, null]
  - [1, undone, '2024-06-01', a, 1, null, row, 3, 12, '2024-06-01 00:00:00', null, null]
  - [2, null, null, null, null, null, erase, 5, null, '2027-01-07 18:21:19.261328', null, email]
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
  - [1, '2027-01-07 18:21:16.889325', 43c1009f-1cc5-48a2-832e-7622fdce4d8e, load, 5, 5, 0, 0, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": false, "tiebreak": ["version"], "deleted_at": "gone", "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "feed__history", "loads": "feed__loads", "fingerprints": "feed__fingerprints"}}', '{"marker": "51f60354fbb5c619886e6b75a4450462", "origin": "51f60354fbb5c619886e6b75a4450462", "keying": 0, "layout": "5562d4657783d239544108bf3051be7c", "fingerprints": "9208e29d12720a4314124770bc2f247c", "epoch": "51f60354fbb5c619886e6b75a4450462", "changed": 1, "depth": 1, "is_tracked": true, "backups": []}', true]
  - [2, '2027-01-07 18:21:18.106192', e8145194-408d-42e3-b302-e09961109905, load, 3, 1, 1, 0, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": false, "tiebreak": ["version"], "deleted_at": "gone", "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "feed__history", "loads": "feed__loads", "fingerprints": "feed__fingerprints"}}', '{"marker": "4c1f2d1a49254a4ea82a9067c46cc4ce", "origin": "51f60354fbb5c619886e6b75a4450462", "keying": 0, "layout": "5562d4657783d239544108bf3051be7c", "fingerprints": "9208e29d12720a4314124770bc2f247c", "epoch": "51f60354fbb5c619886e6b75a4450462", "changed": 2, "depth": 2, "is_tracked": true, "backups": []}', true]
  - [3, '2027-01-07 18:21:18.791812', b6f5af9d-b935-41b2-9071-f9a84b7f6e91, load, 2, 2, 1, 0, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": false, "tiebreak": ["version"], "deleted_at": "gone", "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "feed__history", "loads": "feed__loads", "fingerprints": "feed__fingerprints"}}', '{"marker": "a5c8b52ef78a69e72eb3a488b71883bb", "origin": "51f60354fbb5c619886e6b75a4450462", "keying": 0, "layout": "5562d4657783d239544108bf3051be7c", "fingerprints": "9208e29d12720a4314124770bc2f247c", "epoch": "51f60354fbb5c619886e6b75a4450462", "changed": 3, "depth": 3, "is_tracked": true, "backups": []}', false]
  - [4, '2027-01-07 18:21:19.063556', cf3bdab5-7261-40d3-a794-ff63d4dee005, rollback, 0, 6, 0, 0, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": false, "tiebreak": ["version"], "deleted_at": "gone", "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "feed__history", "loads": "feed__loads", "fingerprints": "feed__fingerprints"}}', '{"marker": "016ca6559e2e5dba3eb8ea53afd672a8", "origin": "51f60354fbb5c619886e6b75a4450462", "keying": 0, "layout": "5562d4657783d239544108bf3051be7c", "fingerprints": null, "epoch": "016ca6559e2e5dba3eb8ea53afd672a8", "changed": 4, "depth": 2, "is_tracked": true, "backups": []}', false]
  - [5, '2027-01-07 18:21:19.261328', eb16000b-3327-40a9-96c7-011e5623f800, erase, 0, 6, 0, 0, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": false, "tiebreak": ["version"], "deleted_at": "gone", "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "feed__history", "loads": "feed__loads", "fingerprints": "feed__fingerprints"}}', '{"marker": "85e8bb867aa0a9fc39a2f0683a124fdc", "origin": "51f60354fbb5c619886e6b75a4450462", "keying": 0, "layout": "5562d4657783d239544108bf3051be7c", "fingerprints": null, "epoch": "85e8bb867aa0a9fc39a2f0683a124fdc", "changed": 5, "depth": 2, "is_tracked": true, "backups": []}', true]
  - [6, '2027-01-07 18:21:19.630778', 0df41431-6be5-411b-840c-36286138764d, load, 1, 0, 0, 1, 0, '{"key": ["id"], "effective_at": "on_day", "full_extracts": false, "tiebreak": ["version"], "deleted_at": "gone", "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "feed__history", "loads": "feed__loads", "fingerprints": "feed__fingerprints"}}', '{"marker": "614f93cc615c22dbdc808159cdb3172e", "origin": "51f60354fbb5c619886e6b75a4450462", "keying": 0, "layout": "5562d4657783d239544108bf3051be7c", "fingerprints": "9208e29d12720a4314124770bc2f247c", "epoch": "85e8bb867aa0a9fc39a2f0683a124fdc", "changed": 6, "depth": 2, "is_tracked": true, "backups": ["\"hindsight\".\"vault\".\"feed__history\""]}', true]
sample:
  columns: revision_key bigint, id integer, colour varchar, revision_number bigint, valid_from timestamp, valid_to timestamp, is_current boolean
  rows:
  - [-1, null, null, 1, '1900-01-01 00:00:00', '9999-12-31 00:00:00', true]
  - [1, 1, red, 1, '2024-01-01 00:00:00', '2024-03-01 00:00:00', false]
  - [2, 2, red, 1, '2024-01-01 00:00:00', '2024-03-01 00:00:00', false]
  - [3, 1, blue, 2, '2024-03-01 00:00:00', '9999-12-31 00:00:00', true]
sample__fingerprints:
  columns: id integer, _hs_deleted_at timestamp, _hs_print bigint
  rows:
  - [1, null, 4679244138896064677]
sample__history:
  columns: id integer, colour varchar, _hs_kind varchar, _hs_load bigint, _hs_seq bigint, _hs_at timestamp, _hs_deleted_at timestamp, _hs_note varchar
  rows:
  - [null, null, extract, 1, null, '2024-01-01 00:00:00', null, null]
  - [null, null, extract, 2, null, '2024-03-01 00:00:00', null, null]
  - [null, null, load, 1, 0, '2027-01-07 18:21:17.040241', null, '{"origin": "6e6ac1effdcaf5b4802b0c5a81cce1f2", "keying": 0, "last_seq": 2, "has_deletes": false, "has_rollbacks": false, "has_erasures": false, "key": ["id"], "attributes": ["colour"], "has_dates": false, "is_provisional": false, "format": 1, "run": "6e6ac1effdcaf5b4802b0c5a81cce1f2", "invocation": "43c1009f-1cc5-48a2-832e-7622fdce4d8e", "action": "load", "types": {"id": "integer", "colour": "text"}}']
  - [null, null, load, 2, 1, '2027-01-07 18:21:18.281182', null, '{"origin": "6e6ac1effdcaf5b4802b0c5a81cce1f2", "keying": 0, "last_seq": 4, "has_deletes": true, "has_rollbacks": false, "has_erasures": false, "key": ["id"], "attributes": ["colour"], "has_dates": false, "is_provisional": false, "format": 1, "run": "d3c8fcb22b734e1216fdb8d8e24eaa20", "invocation": "e8145194-408d-42e3-b302-e09961109905", "action": "load", "types": {"id": "integer", "colour": "text"}}']
  - [1, blue, row, 2, 3, '2024-03-01 00:00:00', null, null]
  - [1, red, row, 1, 1, '2024-01-01 00:00:00', null, null]
  - [2, null, gone, 2, 4, '2024-03-01 00:00:00', '2024-03-01 00:00:00', null]
  - [2, red, row, 1, 2, '2024-01-01 00:00:00', null, null]
sample__loads:
  columns: load_number bigint, loaded_at timestamp, invocation_id varchar, action varchar, rows_recorded bigint, revisions_new bigint, revisions_closed bigint, revisions_changed bigint, revisions_removed bigint, settings varchar, state varchar, is_trusted boolean
  rows:
  - [1, '2027-01-07 18:21:17.040241', 43c1009f-1cc5-48a2-832e-7622fdce4d8e, load, 2, 2, 0, 0, 0, '{"key": ["id"], "effective_at": null, "full_extracts": false, "tiebreak": [], "deleted_at": null, "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "sample__history", "loads": "sample__loads", "fingerprints": "sample__fingerprints"}}', '{"marker": "6e6ac1effdcaf5b4802b0c5a81cce1f2", "origin": "6e6ac1effdcaf5b4802b0c5a81cce1f2", "keying": 0, "layout": "956b9f7bd38f6c767a2240783f540183", "fingerprints": "b3cdfd3a2347f7e3ba0c4c9b84d09be3", "epoch": "6e6ac1effdcaf5b4802b0c5a81cce1f2", "changed": 1, "depth": 1, "is_tracked": true, "backups": []}', true]
  - [2, '2027-01-07 18:21:18.281182', e8145194-408d-42e3-b302-e09961109905, load, 2, 1, 2, 0, 0, '{"key": ["id"], "effective_at": null, "full_extracts": false, "tiebreak": [], "deleted_at": null, "on_delete": "invalidate", "max_delete_share": 0.5, "track": null, "overwrite": [], "fixed": [], "add_previous": [], "add_current": [], "ignore_nulls": [], "backdate_first": false, "unknown": {}, "end_dates": "exclusive", "open_end": "9999-12-31", "column_names": {}, "expected_change_every": null, "kind": "dimension", "side_tables": {"history": "sample__history", "loads": "sample__loads", "fingerprints": "sample__fingerprints"}}', '{"marker": "d3c8fcb22b734e1216fdb8d8e24eaa20", "origin": "6e6ac1effdcaf5b4802b0c5a81cce1f2", "keying": 0, "layout": "956b9f7bd38f6c767a2240783f540183", "fingerprints": "b3cdfd3a2347f7e3ba0c4c9b84d09be3", "epoch": "6e6ac1effdcaf5b4802b0c5a81cce1f2", "changed": 2, "depth": 2, "is_tracked": true, "backups": ["\"hindsight\".\"vault\".\"sample__history\""]}', true]
