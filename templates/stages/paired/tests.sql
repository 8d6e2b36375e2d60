{% from "fragments/values.sql" import or_zero_division, pick %}
{% from "fragments/intervals.sql" import bound, p_value, standard_error, z_score %}
{% macro each(value) %}{{ pick(q.metrics, value) }}{% endmacro %}
{% macro variance(m, target="gap") %}
  {% set name = q.column_of(m) %}
  {% if not m.entry.interval %}CAST(NULL AS DOUBLE)
  {% elif q.zero_division is none %}{{ target }}_{{ name }}_variance
  {# What stands in for an undefined value was not measured, and has no test. #}
  {% else %}CASE WHEN this_{{ name }} + other_{{ name }} IS NOT NULL THEN {{ target }}_{{ name }}_variance END{% endif %}
{% endmacro %}
{# McNemar's test takes the variance under no difference: that of the rows on which the models part. #}
{% macro test_variance(m) %}{{ variance(m, "null" if m.entry.stem in ["accuracy", "error_rate", "top_accuracy"] else "gap") }}{% endmacro %}
{% macro metric_name(m) %}{{ text(m.name.text) }}{% endmacro %}
WITH
estimates AS (
  -- One row for each metric.
  SELECT *, i AS turn, i = 0 AS is_first_copy, {{ each(metric_name) }} AS metric,
    {% for model in ["this", "other"] %}
      {% macro figure(m) %}{{ or_zero_division(q, model ~ "_" ~ q.column_of(m)) }}{% endmacro %}
      {{ each(figure) }} AS {{ model }}_value,
      {% for side in ["low", "high"] if shows_bounds %}
        {% macro end(m) %}{% set name = model ~ "_" ~ q.column_of(m) %}{{ bound(q, m, side, name, name ~ "_spread") }}{% endmacro %}
        {{ each(end) }} AS {{ model }}_{{ side }},
      {% endfor %}
    {% endfor %}
    {{ each(variance) }} AS spread, {{ each(test_variance) }} AS test_spread
  FROM previous CROSS JOIN NUMBERS({{ q.metrics | length }}) AS turns
),
scaled AS (
  SELECT *, {{ q.z }} * {{ standard_error("spread") }} AS margin, {{ z_score("this_value - other_value", "test_spread") }} AS z FROM estimates
)
-- The paired test of each metric.
SELECT *, {{ p_value() }} AS p_value, {% if q.suspects %}ONE_IF(this_spared = 0 OR other_spared = 0) AS check_all_flagged{% endif %}
FROM scaled
