{% macro erase(model=none, key=none, columns=none, confirm=false, version=none) %}
    {% set nodes = hindsight._filter_loaded_models(hindsight._select_models('erase', ['dimension'], model, version)) %}
    {% do hindsight._validate_erasure(nodes, key, columns) %}
    {% set locations = [] %}
    {% for node in nodes %}
        {% do locations.extend(hindsight._erase_key(hindsight._open_model(node), key, columns, confirm)) %}
    {% endfor %}
    {% do print('Copies may remain in:\n  - ' ~ (locations + [
        'other backups, and other environments that copied this history',
        'the source, and models built from this one until they next run',
        "the engine's time travel, snapshots and unvacuumed files",
    ]) | join('\n  - ')) %}
{% endmacro %}

{# The columns that `names` gives among those of a version, by their present or earlier names. All of them for none. #}
{% macro _select_erased_columns(history, spec, names) %}
    {% set erasable, current_names = hindsight._get_erasable_columns(spec), [] %}
    {% for name in hindsight._convert_to_list(names) %}
        {% do current_names.extend([name, history.metadata.renames.get(hindsight._fold_name(name), name)]) %}
    {% endfor %}
    {{ return(erasable if names is none
        else hindsight._index_columns(hindsight._select_columns(current_names, erasable)).values() | list) }}
{% endmacro %}

{# Before any version is changed: some version must have the key and each column, and no lookup may need a column. #}
{% macro _validate_erasure(nodes, key, columns) %}
    {% set erasable, aliases, owners, errors = [], [], [], [] %}
    {% for node in nodes %}
        {% set context = hindsight._open_model(node, is_read_only=true) %}
        {% set history = hindsight._find_history(context) %}
        {% do hindsight._validate_no_fork(context, history) %}
        {% set spec = hindsight._create_stored_spec(context, history) %}
        {% set values = hindsight._parse_key(context, spec.key, key) %}
        {% do owners.append(node)
            if hindsight._has_rows(history.relation, hindsight._get_key_condition(context, spec.key, values)) %}
        {% do hindsight._raise_unknown_key(context, values) if loop.last and not owners %}
        {% do hindsight._validate_not_matched_on(
            context, spec, hindsight._select_erased_columns(history, spec, columns)) %}
        {% do erasable.extend(hindsight._exclude_columns(hindsight._get_erasable_columns(spec), erasable)) %}
        {% do aliases.extend(history.metadata.renames | list) %}
    {% endfor %}
    {% for name in hindsight._convert_to_list(columns) if hindsight._fold_name(name) not in aliases %}
        {% do hindsight._select_columns([name], erasable, 'columns', errors, 'an attribute') %}
    {% endfor %}
    {% do hindsight._raise_validation_errors(
        nodes[0].name, errors or ([] if erasable and columns != [] else ['There is no attribute to erase.'])) %}
{% endmacro %}

{# Facts must still join, so no lookup may match on an erased column or on one derived from it. #}
{% macro _validate_not_matched_on(context, spec, erased) %}
    {% set needed = erased | list %}
    {% for source, derived in zip(spec.add_previous + spec.add_current, spec.previous + spec.current)
        if source in erased %}
        {% do needed.append(derived) %}
    {% endfor %}
    {% for fact, name, fields in hindsight._find_lookups_of(context.node) %}
        {% for column in hindsight._select_columns(fields.match.values() | list + [fields.returns] | select | list,
            needed) %}
            {% do hindsight._raise_error(context,
                'lookup `{}` of {} matches on `{}`, so its rows would no longer join.'.format(
                    name, fact.name, column.name),
                'list the other attributes in `columns`, or have the lookup match on the key.') %}
        {% endfor %}
    {% endfor %}
{% endmacro %}

{#
    Erases a key in one version, even one that has yet to load it. Returns the locations that may still have its values.
#}
{% macro _erase_key(context, key, columns, confirm) %}
    {% set history, previous_load = hindsight._find_history(context), hindsight._read_previous_load(context) %}
    {% set spec = hindsight._create_stored_spec(context, history) %}
    {% set values, erased = hindsight._parse_key(context, spec.key, key), hindsight._select_erased_columns(
        history, spec, columns) %}
    {% set names = erased | map(attribute='name') | join(', ') %}
    {% if not erased %}
        {% do hindsight._print_result(context, 'it has none of those columns.') %}
        {% do hindsight._commit(context) %}
    {% elif hindsight._is_confirmed(context, confirm,
        'null {} of key {} in history, in the dimension and in every later delivery. That cannot be undone.'.format(
            names if columns is not none else 'every attribute ({})'.format(names), key)) %}
        {% set literals = [] %}
        {% for column, value in zip(spec.key, values) %}
            {% do literals.append(hindsight._get_literal(value, column.cast_type)) %}
        {% endfor %}
        {% set load_number = hindsight._get_next_load_number(history, previous_load) %}
        {% set erasure = hindsight._add_erasure(
            context, history, spec.key, '(select {})'.format(hindsight._name_terms(literals, spec.key)),
            none if columns is none else erased, load_number) %}
        {% do hindsight._finish_operation(
            context, hindsight._write_history(context, erasure, history.columns, load_number, 'erase'),
            previous_load) %}
    {% endif %}
    {% set locations = [] %}
    {% for column in hindsight._exclude_columns(spec.retained, erased + [spec.imported_key]) %}
        {% do locations.append('`{}`, a column that {} no longer selects and its history keeps'.format(
            column.name, hindsight._get_label(context))) %}
    {% endfor %}
    {% for location in (previous_load.state.get('backups', []) if previous_load else []) %}
        {% do locations.append('the backup ' ~ location) %}
    {% endfor %}
    {{ return(locations) }}
{% endmacro %}
