{% from "fragments/numbers.sql" import probability %}
{% set p = probability(t) %}
-- What each row adds to the sum of the scores.
SELECT *,
  CASE WHEN {{ "has_weight AND " ~ p ~ " BETWEEN 0 AND 1" if q.needing_probabilities else "is_complete" }}
    THEN {{ weight }} * UNLESS_TINY({{ p }})
  END AS probability
FROM previous
