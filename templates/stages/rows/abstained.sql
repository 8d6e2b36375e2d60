{% from "fragments/labels.sql" import as_number %}
{% set number = t.abstain.number if kinds.prediction not in ["text", "symbol"] else none %}
WITH abstentions AS (
  SELECT *,
    CASE WHEN {% if number is none %}EXACT_TEXT(prediction) = {{ t.abstain.text }}{% else %}{{ as_number(dialect, "prediction", kinds.prediction) }} = {{ number }}{% endif %}
      THEN 1 ELSE 0
    END = 1 AS abstains
  FROM previous
)
-- Where the model abstains, it predicts no class.
SELECT *, CASE WHEN NOT abstains THEN prediction END AS prediction FROM abstentions
