{% from "fragments/numbers.sql" import finite, missing, odd %}
{% set threshold = q.decision.threshold if q.decision else none %}
{% set varies = q.decision and q.decision.varies %}
{% set lowest, highest = ("0.0", "1.0") if q.ties_missing_scores else ("-1.5e308", "1.5e308") %}
{% set stand_in = {"lowest": lowest, "highest": highest}.get(t.missing_score) %}
-- The score and decision of each row, and whether it has every number that it needs.
SELECT *,
  has_weight
    {% if t.score %}AND ({{ finite("score") }} {% if stand_in %}OR {{ missing("score") }}{% endif %}){% endif %}
    {% if varies %}AND NOT {{ missing("threshold") }}{% endif %}
    AS is_complete,
  {% if stand_in %}CASE WHEN {{ missing("score") }} THEN {{ stand_in }} ELSE score_value END{% else %}score_value{% endif %}
    AS score,
  {% if threshold is not none %}
    {% if t.missing_score == "lowest" %}NOT {{ missing("score") }} AND{% endif %}
    {% if t.missing_score == "highest" %}{{ missing("score") }} OR{% endif %}
    score_value {{ t.passes }} {{ "threshold_value" if varies else threshold }} AS flagged,
  {% endif %}
  {% if t.band %}CASE WHEN score_value >= {{ t.band[0] }} AND score_value < {{ t.band[1] }} THEN 1 ELSE 0 END = 1 AS abstains,{% endif %}
  {{ "has_bad_weight OR" if checked }} {{ odd("score", q.expected_range) if t.score else "FALSE" }} AS is_odd,
  {{ missing("score") if t.score else "FALSE" }} AS lacks_score,
  {{ missing("threshold") if varies else "FALSE" }} AS lacks_threshold,
  score_value AS lowest_score
FROM previous
