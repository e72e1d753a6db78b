{% materialization hindsight_dimension, default %}
    {{ return(hindsight._materialize('dimension', hindsight._load_dimension, hindsight._preview_dimension_load, sql)) }}
{% endmaterialization %}
