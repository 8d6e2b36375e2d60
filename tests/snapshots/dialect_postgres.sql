WITH sm_read AS (
  /* Numbers are widened to doubles, and times are read on a clock in UTC. */
  SELECT
    "is_fraud" AS label,
    CAST("score" AS DOUBLE PRECISION) AS score_value,
    (TIMESTAMP 'epoch' + DATE_PART('epoch', "scored_at") * INTERVAL '1 second') AS clock_1,
    pg_typeof("scored_at") = CAST('date' AS REGTYPE) AS is_date_1
  FROM "ml"."scored"
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    CAST(DATE_TRUNC('week', CASE WHEN is_date_1 THEN clock_1 ELSE (clock_1 AT TIME ZONE 'UTC' AT TIME ZONE 'Asia/Tokyo') END) AS DATE) AS "week",
    score_value,
    COALESCE(
      CASE CAST(label AS TEXT) WHEN '0' THEN 0 WHEN '1' THEN 1 WHEN 'false' THEN 0 WHEN 'true' THEN 1 ELSE CAST(CASE WHEN CAST(label AS TEXT) ~ '^ *[-+]?([0-9]{1,30}[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})? *$|^NaN$' THEN CAST(label AS TEXT) END AS DOUBLE PRECISION) END,
      CASE WHEN LOWER(TRIM(CAST(label AS TEXT))) IN ('false', 'f', 'no') THEN 0 END,
      CASE WHEN LOWER(TRIM(CAST(label AS TEXT))) IN ('true', 't', 'yes') THEN 1 END
    ) AS label_key
  FROM sm_read
  UNION ALL
  SELECT NULL, NULL, NULL FROM generate_series(1, 0) WHERE FALSE
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    "week",
    score_value AS score,
    CASE WHEN ABS(score_value) < 1e308 AND label_key IN (1, 0, -1) THEN label_key = 1 END AS is_positive
  FROM sm_label_keys
), sm_levels AS (
  /* The counts of each score. */
  SELECT
    "week",
    CASE WHEN is_positive IS NULL THEN -1.7e+308::FLOAT8 ELSE score END AS score,
    CAST(COUNT(*) - COUNT(is_positive) AS DOUBLE PRECISION) AS n_skipped,
    CAST(COUNT(*) FILTER (WHERE is_positive) AS DOUBLE PRECISION) AS positives,
    CAST(COUNT(*) FILTER (WHERE NOT is_positive) AS DOUBLE PRECISION) AS negatives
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
    SUM(negatives) OVER (PARTITION BY "week" ORDER BY score ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) - negatives AS tn
  FROM sm_levels
), sm_areas AS (
  /* The metrics of the ranking, and the counts at the chosen threshold. */
  SELECT
    "week",
    SUM(positives * (tn + negatives * 0.5::FLOAT8)) / NULLIF(SUM(positives) * SUM(negatives), 0) AS roc_auc_2,
    COALESCE(SUM(positives) FILTER (WHERE score >= 0.5), 0) AS tp,
    COALESCE(SUM(positives) FILTER (WHERE NOT score >= 0.5), 0) AS fn,
    COALESCE(SUM(negatives) FILTER (WHERE score >= 0.5), 0) AS fp,
    COALESCE(SUM(negatives) FILTER (WHERE NOT score >= 0.5), 0) AS tn,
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
ORDER BY sm_areas."week"
