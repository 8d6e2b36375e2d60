WITH sm_weighed AS (
  /* Each row with its weight. */
  SELECT
    "scored"."is_fraud" AS label,
    CASE WHEN isfinite(TRY_CAST("scored"."score" AS DOUBLE)) = isinf(TRY_CAST("scored"."score" AS DOUBLE)) THEN CAST('NaN' AS DOUBLE) ELSE TRY_CAST("scored"."score" AS DOUBLE) END AS score_value
  FROM "ml"."scored"
), sm_tallies AS (
  /* How many rows there are of each kind. */
  SELECT
    score_value >= 0.5e0 AS flagged,
    ABS(score_value) < 1e308 AS is_complete,
    label,
    CAST(COUNT(*) AS DOUBLE) AS n_rows
  FROM sm_weighed
  GROUP BY 1, 2, 3
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    n_rows,
    flagged,
    is_complete,
    COALESCE(
      TRY_CAST(label AS DOUBLE),
      CASE WHEN LOWER(TRIM(CAST(label AS VARCHAR))) IN ('false', 'f', 'no') THEN 0 END,
      CASE WHEN LOWER(TRIM(CAST(label AS VARCHAR))) IN ('true', 't', 'yes') THEN 1 END
    ) AS label_key
  FROM sm_tallies
), sm_with_nan_2 AS (
  /* The same numbers, in a form in which the statistics of a Parquet file cannot hide a NaN. */
  SELECT
    n_rows,
    flagged,
    is_complete,
    CASE WHEN isfinite(label_key) = isinf(label_key) THEN CAST('NaN' AS DOUBLE) ELSE label_key END AS label_key
  FROM sm_label_keys
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    n_rows,
    flagged,
    CASE WHEN is_complete AND label_key IN (1, 0, -1) THEN label_key = 1 END AS is_positive
  FROM sm_with_nan_2
), sm_counts AS (
  /* The counts. */
  SELECT
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive IS NOT NULL), 0) AS n,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive IS NULL), 0) AS n_skipped,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive AND flagged), 0) AS tp,
    COALESCE(SUM(n_rows) FILTER (WHERE NOT is_positive AND flagged), 0) AS fp,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive AND NOT flagged), 0) AS fn,
    COALESCE(SUM(n_rows) FILTER (WHERE NOT is_positive AND NOT flagged), 0) AS tn
  FROM sm_decided
), sm_dummies AS (
  /* The chance that each dummy flags or spares a row, blind to its label, and the score that it gives. */
  SELECT
    n,
    n_skipped,
    tp,
    fn,
    fp,
    tn,
    i,
    CASE
      WHEN i = 2
      THEN (tp + fn) / NULLIF((tp + fn) + (fp + tn), 0)
      WHEN i = 3
      THEN 0.5e0
      WHEN i = 4
      THEN 1e0
      WHEN (tp + fn) > (fp + tn)
      THEN 1e0
      WHEN (fp + tn) > 0
      THEN 0e0
    END AS flagged_chance,
    CASE
      WHEN i = 2
      THEN (fp + tn) / NULLIF((tp + fn) + (fp + tn), 0)
      WHEN i = 3
      THEN 0.5e0
      WHEN i = 4
      THEN 0e0
      WHEN (tp + fn) > (fp + tn)
      THEN 0e0
      WHEN (fp + tn) > 0
      THEN 1e0
    END AS spared_chance
  FROM sm_counts
  CROSS JOIN range(6) AS strategies(i)
), sm_dummy_figures AS (
  /* What each dummy gets for the metrics that need scores. */
  SELECT
    i,
    n,
    n_skipped,
    CASE WHEN i = 0 THEN tp ELSE (tp + fn) * flagged_chance END AS tp,
    CASE WHEN i = 0 THEN fp ELSE (fp + tn) * flagged_chance END AS fp,
    CASE WHEN i = 0 THEN fn ELSE (tp + fn) * spared_chance END AS fn
  FROM sm_dummies
)
SELECT
  CASE i
    WHEN 0
    THEN 'model'
    WHEN 1
    THEN 'most_frequent'
    WHEN 2
    THEN 'stratified'
    WHEN 3
    THEN 'uniform'
    WHEN 4
    THEN 'constant'
    WHEN 5
    THEN 'prior'
  END AS "strategy",
  CAST(n AS BIGINT) AS "n",
  CAST(n_skipped AS BIGINT) AS "n_skipped",
  2 * tp / NULLIF(2 * tp + fp + fn, 0) AS "f1"
FROM sm_dummy_figures
ORDER BY sm_dummy_figures.i ASC
