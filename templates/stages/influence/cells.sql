{% from "fragments/influence.sql" import on_row %}
{% set used = "truth IS NOT NULL" %}
{% set squared = "squared_weight" if q.squares_weights else weight %}
{# On DuckDB, many sums take twice as long with a FILTER each. #}
{% macro of_used(x) %}SUM_WHERE(CASE WHEN {{ used }} THEN {{ x }} END, TRUE){% endmacro %}
-- The rows of {{ "each cluster, " if t.cluster }}each class{{ " and each decision" if decides }}.
SELECT {{ keys }} {{ "cluster_key," if t.cluster }} truth,
  {% for model in models if decides %}{{ model }}_decision,{% endfor %}
  SUM_WHERE(n_rows, {{ used }}) AS n,
  SUM_WHERE(n_rows, this_class IS NOT NULL AND other_class IS NULL) AS n_only_this,
  SUM_WHERE(n_rows, this_class IS NULL AND other_class IS NOT NULL) AS n_only_other,
  {% for model in models %}SUM_WHERE(n_rows, {{ used }} AND {{ model }}_decision = 0) AS {{ model }}_spared,{% endfor %}
  SUM_WHERE({{ weight }}, {{ used }}) AS size,
  SUM_WHERE({{ squared }}, {{ used }}) AS size_squares,
  {% for m in metrics if m.has_row_values %}
    {% set name = q.column_of(m) %}
    {% set mass = weight if m.entry.interval == "delong" else squared %}
    {% for model in models %}
      {{ of_used(weight ~ " * " ~ on_row(q, m, model)) }} AS {{ model }}_{{ name }}_sum,
      SUM_WHERE(n_rows, {{ used }} AND {{ on_row(q, m, model) }} IS NULL) AS {{ model }}_{{ name }}_unknown,
    {% endfor %}
    {% for target in ["this", "other", "gap"] %}
      {% set x = "(" ~ on_row(q, m, "this") ~ " - " ~ on_row(q, m, "other") ~ ")" if target == "gap" else on_row(q, m, target) %}
      {{ of_used(mass ~ " * " ~ x) }} AS {{ target }}_{{ name }}_x,
      {{ of_used(mass ~ " * " ~ x ~ " * " ~ x) }} AS {{ target }}_{{ name }}_xx,
    {% endfor %}
  {% endfor %}
FROM previous
GROUP BY ALL
