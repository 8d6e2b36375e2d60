-- Skipped rows gather in a block of their own, below every real score.
SELECT *,
  CASE WHEN is_positive IS NULL THEN {{ "-1.7e308" if dialect.has_plans else -2000000000 }} ELSE block END AS block,
  {% for end in ["low_score", "top_score"] %}CASE WHEN is_positive IS NULL THEN -1.7e308 ELSE {{ end }} END AS {{ end }},{% endfor %}
FROM previous
