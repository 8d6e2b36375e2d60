WITH sm_nearest AS (
  /* The threshold of the grid that is nearest to each score, counted from 0. */
  SELECT
    ABS("score") < 1e308 AS is_complete,
    "is_fraud" AS label_is_positive,
    "score" AS score,
    CAST(LEAST(GREATEST("score", 0.0::FLOAT8), 1.0::FLOAT8) * 100.0::FLOAT8 AS INTEGER) AS nearest
  FROM "ml"."scored"
), sm_tallies AS (
  /* How many rows there are of each kind. */
  SELECT
    nearest + CASE WHEN score >= (CAST(nearest AS DOUBLE PRECISION) / 100.0::FLOAT8) THEN 1 ELSE 0 END AS band,
    CASE WHEN is_complete THEN label_is_positive END AS is_positive,
    CAST(COUNT(*) AS DOUBLE PRECISION) AS n_rows
  FROM sm_nearest
  GROUP BY 1, 2
), sm_bands AS (
  /* The counts of each band. */
  SELECT
    band,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive), 0) AS positives,
    COALESCE(SUM(n_rows) FILTER (WHERE NOT is_positive), 0) AS negatives
  FROM sm_tallies
  GROUP BY band
), sm_marks AS (
  /* An empty row for each threshold, just below its band. */
  SELECT
    2 * band + 1 AS step,
    0 AS band,
    positives,
    negatives
  FROM sm_bands
  UNION ALL
  SELECT
    2 * i AS step,
    i AS band,
    0.0::FLOAT8 AS positives,
    0.0::FLOAT8 AS negatives
  FROM generate_series(0, 101) AS slots(i)
), sm_curve AS (
  /* The four counts when everything from this step up is flagged. */
  SELECT
    band,
    SUM(positives) OVER (ORDER BY step DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
    SUM(positives) OVER () - SUM(positives) OVER (ORDER BY step DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fn,
    SUM(negatives) OVER (ORDER BY step DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
    SUM(negatives) OVER () - SUM(negatives) OVER (ORDER BY step DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tn
  FROM sm_marks
)
SELECT
  (CAST(band - 1 AS DOUBLE PRECISION) / 100.0::FLOAT8) AS "threshold",
  CAST(tp AS BIGINT) AS "tp",
  CAST(fp AS BIGINT) AS "fp",
  CAST(fn AS BIGINT) AS "fn",
  CAST(tn AS BIGINT) AS "tn",
  tp / NULLIF(tp + fp, 0) AS "precision",
  tp / NULLIF(tp + fn, 0) AS "recall",
  2 * tp / NULLIF(2 * tp + fp + fn, 0) AS "f1",
  fp / NULLIF(fp + tn, 0) AS "fpr"
FROM sm_curve
WHERE
  band > 0
ORDER BY sm_curve.band DESC
