WITH sm_with_nan AS (
  /* The same numbers, in a form in which the statistics of a Parquet file cannot hide a NaN. */
  SELECT
    "scored"."is_fraud" AS label,
    typeof("scored"."scored_at") = 'DATE' AS is_date_1,
    COALESCE(make_timestamp(CASE WHEN ends_with(typeof("scored"."scored_at"), '_NS') THEN CAST(epoch("scored"."scored_at") * 1e6 AS BIGINT) WHEN ends_with(typeof("scored"."scored_at"), 'ZONE') THEN epoch_us(CAST("scored"."scored_at" AS TIMESTAMPTZ)) ELSE epoch_us(CAST("scored"."scored_at" AS TIMESTAMP)) END), CAST("scored"."scored_at" AS TIMESTAMP)) AS clock_1,
    CASE WHEN isfinite(TRY_CAST("scored"."score" AS DOUBLE)) = isinf(TRY_CAST("scored"."score" AS DOUBLE)) THEN CAST('NaN' AS DOUBLE) ELSE TRY_CAST("scored"."score" AS DOUBLE) END AS score_value
  FROM "ml"."scored"
), sm_zoned AS (
  /* Times on a wall clock in the zone of the period, not of the server. Dates stay. */
  SELECT
    score_value,
    label,
    CASE WHEN is_date_1 THEN clock_1 ELSE timezone('Asia/Tokyo', timezone('UTC', clock_1)) END AS local_1
  FROM sm_with_nan
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    CAST(CASE WHEN local_1 IS NOT NULL THEN DATE_TRUNC('week', local_1) END AS DATE) AS "week",
    score_value,
    COALESCE(
      TRY_CAST(label AS DOUBLE),
      CASE WHEN LOWER(TRIM(CAST(label AS VARCHAR))) IN ('false', 'f', 'no') THEN 0 END,
      CASE WHEN LOWER(TRIM(CAST(label AS VARCHAR))) IN ('true', 't', 'yes') THEN 1 END
    ) AS label_key
  FROM sm_zoned
), sm_with_nan_2 AS (
  /* The same numbers, in a form in which the statistics of a Parquet file cannot hide a NaN. */
  SELECT
    "week",
    score_value,
    CASE WHEN isfinite(label_key) = isinf(label_key) THEN CAST('NaN' AS DOUBLE) ELSE label_key END AS label_key
  FROM sm_label_keys
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    "week",
    score_value AS score,
    CASE WHEN ABS(score_value) < 1e308 AND label_key IN (1, 0, -1) THEN label_key = 1 END AS is_positive
  FROM sm_with_nan_2
), sm_levels AS (
  /* The counts of each score. */
  SELECT
    "week",
    CASE WHEN is_positive IS NULL THEN -1.7e308 ELSE score END AS score,
    CAST(COUNT(*) - COUNT(is_positive) AS DOUBLE) AS n_skipped,
    CAST(COALESCE(count_if(is_positive), 0) AS DOUBLE) AS positives,
    CAST(COALESCE(count_if(NOT is_positive), 0) AS DOUBLE) AS negatives
  FROM sm_decided
  GROUP BY 1, 2
), sm_curve AS (
  /* The four counts when everything from this score up is flagged. */
  SELECT
    "week",
    positives,
    negatives,
    score,
    n_skipped,
    SUM(negatives) OVER (PARTITION BY "week" ORDER BY score ASC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) - negatives AS tn
  FROM sm_levels
), sm_areas AS (
  /* The metrics of the ranking, and the counts at the chosen threshold. */
  SELECT
    "week",
    SUM(positives * (tn + negatives * 0.5e0)) / NULLIF(SUM(positives) * SUM(negatives), 0) AS roc_auc_2,
    COALESCE(SUM(positives) FILTER (WHERE score >= 0.5e0), 0) AS tp,
    COALESCE(SUM(positives) FILTER (WHERE NOT score >= 0.5e0), 0) AS fn,
    COALESCE(SUM(negatives) FILTER (WHERE score >= 0.5e0), 0) AS fp,
    COALESCE(SUM(negatives) FILTER (WHERE NOT score >= 0.5e0), 0) AS tn,
    COALESCE(SUM(positives + negatives), 0) AS n,
    SUM(n_skipped) AS n_skipped
  FROM sm_curve
  GROUP BY "week"
)
SELECT
  "week",
  CAST(n AS BIGINT) AS "n",
  CAST(n_skipped AS BIGINT) AS "n_skipped",
  CAST(tp AS BIGINT) AS "tp",
  CAST(fp AS BIGINT) AS "fp",
  CAST(fn AS BIGINT) AS "fn",
  CAST(tn AS BIGINT) AS "tn",
  tp / NULLIF(tp + fp, 0) AS "precision",
  roc_auc_2 AS "roc_auc"
FROM sm_areas
ORDER BY sm_areas."week" ASC NULLS LAST
