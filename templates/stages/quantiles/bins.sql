WITH binned AS (
  -- The bin of a score is the number of inner quantiles below it.
  SELECT *,
    CAST(CASE
      WHEN n = 0 {{ "OR improbable > 0" if q.needing_probabilities }} THEN -1.0
      WHEN below = 0 THEN 0.0
      WHEN below * scale >= whole * scale - 1 THEN {{ q.bins - 1.0 }}
      ELSE FLOOR(below * scale * {{ q.bins }} / NULLIF(whole * scale - 1, 0) * 0.9999999999999)
    END AS BIGINT) AS bin
  FROM previous
)
-- The lowest and highest score of each occupied bin.
SELECT {{ keys }} bin, MIN(below) AS below, MAX(whole) AS whole, MAX(scale) AS scale,
  MIN(CASE WHEN bin >= 0 THEN score END) AS lowest,
  MAX(CASE WHEN bin >= 0 THEN {{ top }} END) AS highest
FROM binned
GROUP BY ALL
