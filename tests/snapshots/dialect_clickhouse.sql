WITH sm_source AS (
  /* The columns that are read. */
  SELECT
    "scored"."is_fraud" AS sm_label,
    "scored"."score" AS sm_score,
    "scored"."scored_at" AS sm_group_1
  FROM "ml"."scored"
), sm_read AS (
  /* Numbers are widened to doubles, and times are read on a clock in UTC. */
  SELECT
    sm_label AS label,
    (CAST(sm_score AS Nullable(Float64)) + 0) AS score_value,
    toTimeZone(toDateTime64(sm_group_1, 6, 'UTC'), 'UTC') AS clock_1,
    toTypeName(sm_group_1) NOT LIKE '%DateTime%' AS is_date_1
  FROM sm_source
), sm_zoned AS (
  /* Times on a wall clock in the zone of the period, not of the server. Dates stay. */
  SELECT
    score_value,
    label,
    CASE
      WHEN is_date_1
      THEN clock_1
      ELSE addSeconds(toDateTime64(clock_1, 6, 'UTC'), timeZoneOffset(toTimeZone(clock_1, 'Asia/Tokyo')))
    END AS local_1
  FROM sm_read
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    subtractDays(toDate32(local_1), toDayOfWeek(toDate32(local_1)) - 1) AS "week",
    score_value,
    CASE
      WHEN match(toTypeName(label), '^(Nullable.)?(Bool|U?Int[0-9])')
      THEN accurateCastOrNull(label, 'Float64')
      ELSE COALESCE(
        toFloat64OrNull(CAST(label AS Nullable(String))),
        CASE WHEN LOWER(TRIM(CAST(label AS Nullable(String)))) IN ('false', 'f', 'no') THEN 0 END,
        CASE WHEN LOWER(TRIM(CAST(label AS Nullable(String)))) IN ('true', 't', 'yes') THEN 1 END
      )
    END AS label_key
  FROM sm_zoned
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    "week",
    score_value AS score,
    CASE WHEN ABS(score_value) < 1e308 AND label_key IN (1, 0, -1) THEN label_key = 1 END AS is_positive
  FROM sm_label_keys
), sm_ranked AS (
  /* Skipped rows gather, weightless, below every real score. */
  SELECT
    "week",
    is_positive,
    CASE WHEN is_positive IS NULL THEN -1.7e308 ELSE sm_decided.score END AS score
  FROM sm_decided
), sm_levels AS (
  /* The counts of each score. */
  SELECT
    "week",
    score,
    toFloat64(COUNT(*) - COUNT(is_positive)) AS n_skipped,
    toFloat64(countIf(is_positive)) AS positives,
    toFloat64(countIf(NOT is_positive)) AS negatives
  FROM sm_ranked
  GROUP BY "week", score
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
    SUM(positives * (sm_curve.tn + negatives * 0.5e0)) / nullIf(SUM(positives) * SUM(negatives), 0) AS roc_auc_2,
    COALESCE(SUM(CASE WHEN score >= 0.5e0 THEN positives END), 0) AS tp,
    COALESCE(SUM(CASE WHEN NOT score >= 0.5e0 THEN positives END), 0) AS fn,
    COALESCE(SUM(CASE WHEN score >= 0.5e0 THEN negatives END), 0) AS fp,
    COALESCE(SUM(CASE WHEN NOT score >= 0.5e0 THEN negatives END), 0) AS tn,
    COALESCE(SUM(positives + negatives), 0) AS n,
    SUM(sm_curve.n_skipped) AS n_skipped
  FROM sm_curve
  GROUP BY "week"
)
SELECT
  sm_areas."week" AS "week",
  CAST(sm_areas.n AS Nullable(Int64)) AS "n",
  CAST(sm_areas.n_skipped AS Nullable(Int64)) AS "n_skipped",
  CAST(sm_areas.tp AS Nullable(Int64)) AS "tp",
  CAST(sm_areas.fp AS Nullable(Int64)) AS "fp",
  CAST(sm_areas.fn AS Nullable(Int64)) AS "fn",
  CAST(sm_areas.tn AS Nullable(Int64)) AS "tn",
  sm_areas.tp / nullIf(sm_areas.tp + sm_areas.fp, 0) AS "precision",
  roc_auc_2 AS "roc_auc"
FROM sm_areas
ORDER BY sm_areas."week" NULLS LAST
