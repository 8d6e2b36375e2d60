WITH sm_source AS (
  /* The columns that are read. */
  SELECT
    "scored"."score" AS sm_score,
    "scored"."id" AS sm_pair_key_0
  FROM "ml"."scored"
  OFFSET 0
), sm_labels AS (
  /* The columns that are read. */
  SELECT
    "outcomes"."is_fraud" AS sm_label,
    "outcomes"."id" AS sm_pair_key_0
  FROM "ml"."outcomes"
  OFFSET 0
), sm_label_copies AS (
  /* Each label, with the number of labels that have its key. */
  SELECT
    sm_label,
    sm_pair_key_0,
    COUNT(*) OVER (PARTITION BY sm_pair_key_0) AS copies
  FROM sm_labels
), sm_single_labels AS (
  /* A key with several labels has none. */
  SELECT
    copies,
    sm_label,
    sm_pair_key_0
  FROM sm_label_copies
  WHERE
    copies = 1
), sm_labelled AS (
  /* Each prediction once, with its label if it has one. */
  SELECT
    own.sm_score,
    CASE WHEN theirs.copies = 1 THEN theirs.sm_label END AS sm_label
  FROM sm_source AS own
  LEFT JOIN sm_single_labels AS theirs
    ON own.sm_pair_key_0 = theirs.sm_pair_key_0
), sm_weighed AS (
  /* Each row with its weight. */
  SELECT
    sm_label AS label,
    CASE WHEN isfinite(TRY_CAST(sm_score AS DOUBLE)) = isinf(TRY_CAST(sm_score AS DOUBLE)) THEN CAST('NaN' AS DOUBLE) ELSE TRY_CAST(sm_score AS DOUBLE) END AS score_value
  FROM sm_labelled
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
), sm_spread AS (
  /* Each metric with its spread: a number of rows for a Wilson interval, else a variance. */
  SELECT
    n,
    n_skipped,
    tp,
    fp,
    fn,
    tn,
    tp / NULLIF(tp + fn, 0) AS recall_1_estimate,
    NULLIF(tp + fn, 0) AS recall_1_spread
  FROM sm_counts
)
SELECT
  CAST(n AS BIGINT) AS "n",
  CAST(n_skipped AS BIGINT) AS "n_skipped",
  CAST(tp AS BIGINT) AS "tp",
  CAST(fp AS BIGINT) AS "fp",
  CAST(fn AS BIGINT) AS "fn",
  CAST(tn AS BIGINT) AS "tn",
  tp / NULLIF(tp + fn, 0) AS "recall",
  CASE
    WHEN recall_1_estimate <= 0
    THEN 0e0
    ELSE ((recall_1_estimate + 1.9599639845400536e0 * 1.9599639845400536e0 / (2 * recall_1_spread)) - (1.9599639845400536e0 * SQRT(ABS(recall_1_estimate * (1 - recall_1_estimate)) / recall_1_spread + 1.9599639845400536e0 * 1.9599639845400536e0 / (4 * recall_1_spread * recall_1_spread)))) / (1 + 1.9599639845400536e0 * 1.9599639845400536e0 / recall_1_spread)
  END AS "recall_low",
  CASE
    WHEN recall_1_estimate >= 1
    THEN 1e0
    ELSE ((recall_1_estimate + 1.9599639845400536e0 * 1.9599639845400536e0 / (2 * recall_1_spread)) + (1.9599639845400536e0 * SQRT(ABS(recall_1_estimate * (1 - recall_1_estimate)) / recall_1_spread + 1.9599639845400536e0 * 1.9599639845400536e0 / (4 * recall_1_spread * recall_1_spread)))) / (1 + 1.9599639845400536e0 * 1.9599639845400536e0 / recall_1_spread)
  END AS "recall_high"
FROM sm_spread
