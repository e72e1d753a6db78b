{# Fails if the table exists, so that a wrong catalog listing cannot make a load overwrite it. #}
{% macro _create_table(context, relation, sql, cluster_by=[]) %}
    {% do hindsight._execute(
        context, adapter.dispatch('get_create_table_sql', 'hindsight')(context, relation, sql, cluster_by)) %}
    {% do hindsight._add_to_cache(relation) %}
{% endmacro %}

{# Creates or replaces a table in one atomic step. The query may read the table that it replaces. #}
{% macro _replace_table(context, relation, sql, cluster_by=[]) %}
    {% if hindsight._get_relation_type(relation) not in ['table', none] %}
        {% do hindsight._drop_relation(context, relation) %}
    {% endif %}
    {% do hindsight._execute(
        context, adapter.dispatch('get_replace_table_sql', 'hindsight')(context, relation, sql, cluster_by)) %}
    {% do adapter.cache_dropped(relation) %}
    {% do hindsight._add_to_cache(relation) %}
{% endmacro %}

{% macro _build_model_table(context, sql, columns) %}
    {% do adapter.dispatch('build_model_table', 'hindsight')(context, sql, columns) %}
    {% do context.log.update(is_built=true) %}
{% endmacro %}

{# Gives a table that has the columns `source` the columns `target`, and keeps its rows. #}
{% macro _alter_columns(context, relation, source, target, cluster_by=[]) %}
    {% set stored, changed = hindsight._index_columns(source), [] %}
    {% for column in target if column.folded_name in stored %}
        {% set old = stored[column.folded_name] %}
        {% if old.data_type != column.data_type or old.quoted_name != column.quoted_name %}
            {% do changed.append([old, column, hindsight._cast_value(old.quoted_name, old, column, context.dialect)]) %}
        {% endif %}
    {% endfor %}
    {% set added, dropped = hindsight._exclude_columns(target, source), hindsight._exclude_columns(source, target) %}
    {% if changed or added or dropped %}
        {% do adapter.dispatch('alter_columns', 'hindsight')(context, relation, {
            'added': added, 'dropped': dropped, 'changed': changed, 'cluster_by': cluster_by,
            'rewrite_sql': hindsight._get_cast_rows_sql(relation, source, target, context.dialect),
        }) %}
    {% endif %}
{% endmacro %}

{% macro _insert_rows(context, relation, columns, sql) %}
    {% set statement %}
        insert into {{ relation }} ({{ hindsight._list_columns(columns) }})
        {{ sql | trim }}
    {% endset %}
    {% do hindsight._execute(context, statement) %}
{% endmacro %}

{#
    Applies `source` to a table, atomically where the engine allows. Either list of columns may be empty. With
    `has_deletes`, a source row with `_hs_is_deleted` deletes what it matches. `condition` uses dbt's aliases,
    DBT_INTERNAL_DEST and DBT_INTERNAL_SOURCE, so that incremental_predicates read as they do in any incremental model.
#}
{% macro _merge_rows(context, relation, source, condition, inserted, updated, has_deletes=false) %}
    {% set is_split = has_deletes and updated and not context.dialect.has_multi_action_merge %}
    {% if is_split %}
        {% do hindsight._merge_rows(context, relation, source, condition, [], [], true) %}
    {% endif %}
    {% set statement %}
        merge into {{ relation }} as DBT_INTERNAL_DEST
        using {{ source }} as DBT_INTERNAL_SOURCE
        on {{ condition }}
        {%- if has_deletes and not is_split %}
        when matched and DBT_INTERNAL_SOURCE._hs_is_deleted then delete
        {%- endif %}
        {%- if updated %}
        when matched then update set
            {%- for column in updated %}
            {{ column.quoted_name }} = DBT_INTERNAL_SOURCE.{{ column.quoted_name }}{{ ',' if not loop.last }}
            {%- endfor %}
        {%- endif %}
        {%- if inserted %}
        when not matched{{ ' and not DBT_INTERNAL_SOURCE._hs_is_deleted' if has_deletes }}
            then insert ({{ hindsight._list_columns(inserted) }})
            values ({{ hindsight._list_columns(inserted, 'DBT_INTERNAL_SOURCE') }})
        {%- endif %}
    {% endset %}
    {% do hindsight._execute(context, statement) %}
{% endmacro %}
