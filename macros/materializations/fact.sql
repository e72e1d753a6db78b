{% materialization hindsight_fact, default %}
    {{ return(hindsight._materialize('fact', hindsight._load_fact, hindsight._preview_fact_load, sql)) }}
{% endmaterialization %}
