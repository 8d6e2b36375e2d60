{% macro discount(place, depth) %}
  {% if depth %}CASE WHEN {{ place }} <= {{ depth }} THEN {{ formula("lists.discount", place=place) }} ELSE 0.0 END
  {% else %}{{ formula("lists.discount", place=place) }}{% endif %}
{% endmacro %}

{# What the best possible list has, as measures of the rows that templates/stages/ranking/ideal.sql gives. #}
{% macro ideal_sums(q) %}
  SUM_WHERE(1, grade > 0) AS all_relevant,
  {% for depth in q.gain_depths %}SUM_WHERE(grade * {{ discount("ideal_place", depth) }}, grade > 0) AS ideal_{{ depth }},{% endfor %}
{% endmacro %}

{# Whether a row names its list. DuckDB would answer isnan from a Parquet file's minimum and maximum. #}
{% macro has_keys(keys, kinds, dialect) %}
  TRUE {% for key in keys %}
    AND {{ key }} IS NOT NULL
    {% if kinds[key] in ["double", "number"] %}
      AND NOT NOT_A_NUMBER({{ "WITH_NAN" if "WITH_NAN" in dialect.functions }}(AS_DOUBLE({{ key }})))
    {% endif %}
  {% endfor %}
{% endmacro %}
