{% set threshold = "threshold_value" if q.decision.varies else 0.5 if q.decision.threshold is none else q.decision.threshold %}
-- Confidence is the distance from the threshold; it is halved so that it cannot overflow.
SELECT *,
  CASE WHEN flagged THEN 'fp' ELSE 'fn' END AS error_type,
  {% if q.decision.threshold is not none %}ABS(UNLESS_TINY(score) / 2 - {{ threshold }} / 2)
  {% elif t.score %}CASE WHEN flagged THEN UNLESS_TINY(score) / 2 - {{ threshold }} / 2 ELSE {{ threshold }} / 2 - UNLESS_TINY(score) / 2 END
  {% else %}ONE_IF(flagged){% endif %} AS confidence
FROM previous
WHERE {{ "flagged <> is_positive" if dialect.has_booleans else "(flagged AND NOT is_positive) OR (is_positive AND NOT flagged)" }}
