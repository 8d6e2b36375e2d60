WITH sm_nearest AS (
  /* The threshold of the grid that is nearest to each score, counted from 0. */
  SELECT
    ABS(CAST("score" AS DOUBLE PRECISION)) < 1e308 AS is_complete,
    "is_fraud" AS label,
    CAST("score" AS DOUBLE PRECISION) AS score,
    CAST(LEAST(GREATEST(CAST("score" AS DOUBLE PRECISION), 0.0::FLOAT8), 1.0::FLOAT8) * 100.0::FLOAT8 AS INTEGER) AS nearest
  FROM "ml"."scored"
), sm_banded AS (
  /* The band of a row is the number of thresholds that flag it. */
  SELECT
    is_complete,
    label,
    nearest + CASE WHEN score >= (CAST(nearest AS DOUBLE PRECISION) / 100.0::FLOAT8) THEN 1 ELSE 0 END AS band
  FROM sm_nearest
  UNION ALL
  SELECT NULL, NULL, NULL FROM generate_series(1, 0) WHERE FALSE
), sm_tallies AS (
  /* How many rows there are of each kind. */
  SELECT
    band,
    is_complete,
    label,
    CAST(COUNT(*) AS DOUBLE PRECISION) AS n_rows
  FROM sm_banded
  GROUP BY band, is_complete, label
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    band,
    n_rows,
    is_complete,
    COALESCE(
      CASE CAST(label AS TEXT) WHEN '0' THEN 0 WHEN '1' THEN 1 WHEN 'false' THEN 0 WHEN 'true' THEN 1 ELSE CAST(CASE WHEN CAST(label AS TEXT) ~ '^ *[-+]?([0-9]{1,30}[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})? *$|^NaN$' THEN CAST(label AS TEXT) END AS DOUBLE PRECISION) END,
      CASE WHEN LOWER(TRIM(CAST(label AS TEXT))) IN ('false', 'f', 'no') THEN 0 END,
      CASE WHEN LOWER(TRIM(CAST(label AS TEXT))) IN ('true', 't', 'yes') THEN 1 END
    ) AS label_key
  FROM sm_tallies
  UNION ALL
  SELECT NULL, NULL, NULL, NULL FROM generate_series(1, 0) WHERE FALSE
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    band,
    n_rows,
    CASE WHEN is_complete AND label_key IN (1, 0, -1) THEN label_key = 1 END AS is_positive
  FROM sm_label_keys
), sm_bands AS (
  /* The counts of each band. */
  SELECT
    band,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive), 0) AS positives,
    COALESCE(SUM(n_rows) FILTER (WHERE NOT is_positive), 0) AS negatives
  FROM sm_decided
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
