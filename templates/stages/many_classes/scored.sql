{% from "fragments/numbers.sql" import finite, missing, odd %}
{% set scores = t.score_parts %}
{% macro any(test) %}({{ scores | chained("OR", test) or "FALSE" }}){% endmacro %}
-- Whether each row has every number that it needs, and its highest score.
SELECT *,
  has_weight AND ({{ scores | chained("AND", finite("{0}")) or "TRUE" }}) AS is_complete,
  {{ "has_bad_weight OR" if checked }} {{ any(odd("{0}", q.expected_range)) }} AS is_odd,
  {{ any(missing("{0}")) }} AS lacks_score,
  {% if scores %}
    LARGEST({{ scores | join("_value, ") }}_value) AS top_score,
  {% endif %}
FROM previous
