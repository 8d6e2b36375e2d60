WITH distances AS (
  -- How far the scores of each group lie from the reference.
  SELECT {{ keys }} {% for name in ["psi", "js_distance"] %}{{ formula("drift." ~ name) }} AS {{ name }},{% endfor %}
    {% if q.quantiles %}CASE WHEN MAX(share * reference_share) = 1 AND SUM(n_reference) >= {{ enough }} THEN 1 ELSE 0 END AS check_one_bin,{% endif %}
  FROM previous
  GROUP BY ALL
)
SELECT
  CAST(n AS BIGINT) AS "n",
  CAST(n_reference AS BIGINT) AS "n_reference",
  probabilities / NULLIF(negatives, 0) AS "mean_score",
  reference_scores / NULLIF(reference_weight, 0) AS "reference_mean_score",
  {{ formula("counts.flag_rate") }} AS "flag_rate",
  reference_flagged / NULLIF(reference_weight, 0) AS "reference_flag_rate",
  psi AS "psi",
  js_distance AS "js_distance"
FROM distances
