WITH sm_read AS (
  /* Numbers are widened to doubles, and times are read on a clock in UTC. */
  SELECT
    "scored"."is_fraud" AS label,
    CASE WHEN typeof("scored"."score") IN ('text', 'blob') THEN 9e999 ELSE CAST("scored"."score" AS REAL) END AS score_value,
    CASE WHEN typeof("scored"."scored_at") = 'text' THEN datetime("scored"."scored_at") ELSE datetime("scored"."scored_at", 'auto') END AS clock_1,
    (typeof("scored"."scored_at") = 'text' AND length("scored"."scored_at") = 10) AS is_date_1
  FROM "ml"."scored"
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    date(CASE WHEN is_date_1 THEN clock_1 ELSE datetime(clock_1, (CASE WHEN clock_1 >= '2050-01-01 00:00:00' THEN NULL WHEN clock_1 >= '1970-01-01 00:00:00' THEN 32400 END) || ' seconds') END, '-6 days', 'weekday 1') AS "week",
    score_value,
    COALESCE(
      CASE WHEN CAST(label AS REAL) = label THEN CAST(label AS REAL) END,
      CASE WHEN LOWER(TRIM((CAST(label AS TEXT) COLLATE BINARY))) IN ('false', 'f', 'no') THEN 0 END,
      CASE WHEN LOWER(TRIM((CAST(label AS TEXT) COLLATE BINARY))) IN ('true', 't', 'yes') THEN 1 END
    ) AS label_key
  FROM sm_read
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
    CASE WHEN is_positive IS NULL THEN -1.7e308 ELSE score END AS score,
    CAST(COUNT(*) - COUNT(is_positive) AS REAL) AS n_skipped,
    CAST(COUNT(CASE WHEN is_positive THEN 1 END) AS REAL) AS positives,
    CAST(COUNT(CASE WHEN NOT is_positive THEN 1 END) AS REAL) AS negatives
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
    SUM(positives * (tn + negatives * 0.5e0)) / NULLIF(SUM(positives) * SUM(negatives), 0) AS roc_auc_2,
    COALESCE(SUM(CASE WHEN score >= 0.5e0 THEN positives END), 0) AS tp,
    COALESCE(SUM(CASE WHEN NOT score >= 0.5e0 THEN positives END), 0) AS fn,
    COALESCE(SUM(CASE WHEN score >= 0.5e0 THEN negatives END), 0) AS fp,
    COALESCE(SUM(CASE WHEN NOT score >= 0.5e0 THEN negatives END), 0) AS tn,
    COALESCE(SUM(positives + negatives), 0) AS n,
    SUM(n_skipped) AS n_skipped
  FROM sm_curve
  GROUP BY "week"
)
SELECT
  "week",
  CAST(n AS INTEGER) AS "n",
  CAST(n_skipped AS INTEGER) AS "n_skipped",
  CAST(tp AS INTEGER) AS "tp",
  CAST(fp AS INTEGER) AS "fp",
  CAST(fn AS INTEGER) AS "fn",
  CAST(tn AS INTEGER) AS "tn",
  tp / NULLIF(tp + fp, 0) AS "precision",
  roc_auc_2 AS "roc_auc"
FROM sm_areas
ORDER BY sm_areas."week" COLLATE BINARY NULLS LAST
