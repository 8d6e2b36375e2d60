{% from "fragments/numbers.sql" import any_odd, finite, missing %}
{% set scores = t.score_parts %}
-- Whether each row has every number that it needs, and its highest score.
SELECT *,
  has_weight AND ({{ scores | chained("AND", finite("{0}")) or "TRUE" }}) AS is_complete,
  {{ "has_bad_weight OR" if checked }} {{ any_odd(scores, dialect, q.expected_range) }} AS is_odd,
  ({{ scores | chained("OR", missing("{0}")) or "FALSE" }}) AS lacks_score,
  {% if scores %}
    LARGEST({{ scores | join("_value, ") }}_value) AS top_score,
  {% endif %}
FROM previous
