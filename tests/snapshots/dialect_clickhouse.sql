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
    sm_source.sm_label AS label,
    (CAST(sm_source.sm_score AS Nullable(Float64)) + 0) AS score_value,
    toTimeZone(toDateTime64(sm_source.sm_group_1, 6, 'UTC'), 'UTC') AS clock_1,
    toTypeName(sm_source.sm_group_1) NOT LIKE '%DateTime%' AS is_date_1
  FROM sm_source
), sm_zoned AS (
  /* Times on a wall clock in the zone of the period, not of the server. Dates stay. */
  SELECT
    sm_read.score_value,
    sm_read.label,
    CASE
      WHEN sm_read.is_date_1
      THEN sm_read.clock_1
      ELSE addSeconds(toDateTime64(sm_read.clock_1, 6, 'UTC'), timeZoneOffset(toTimeZone(sm_read.clock_1, 'Asia/Tokyo')))
    END AS local_1
  FROM sm_read
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    subtractDays(toDate32(sm_zoned.local_1), toDayOfWeek(toDate32(sm_zoned.local_1)) - 1) AS "week",
    sm_zoned.score_value,
    CASE
      WHEN match(toTypeName(sm_zoned.label), '^(Nullable.)?(Bool|U?Int[0-9])')
      THEN accurateCastOrNull(sm_zoned.label, 'Float64')
      ELSE COALESCE(
        toFloat64OrNull(CAST(sm_zoned.label AS Nullable(String))),
        CASE WHEN LOWER(TRIM(CAST(sm_zoned.label AS Nullable(String)))) IN ('false', 'f', 'no') THEN 0 END,
        CASE WHEN LOWER(TRIM(CAST(sm_zoned.label AS Nullable(String)))) IN ('true', 't', 'yes') THEN 1 END
      )
    END AS label_key
  FROM sm_zoned
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    sm_label_keys."week",
    sm_label_keys.score_value AS score,
    CASE
      WHEN ABS(sm_label_keys.score_value) < 1e308 AND sm_label_keys.label_key IN (1, 0, -1)
      THEN sm_label_keys.label_key = 1
    END AS is_positive
  FROM sm_label_keys
), sm_ranked AS (
  /* Skipped rows gather, weightless, below every real score. */
  SELECT
    sm_decided."week",
    sm_decided.is_positive,
    CASE WHEN sm_decided.is_positive IS NULL THEN -1.7e308 ELSE sm_decided.score END AS score
  FROM sm_decided
), sm_levels AS (
  /* The counts of each score. */
  SELECT
    sm_ranked."week",
    sm_ranked.score,
    toFloat64(COUNT(*) - COUNT(sm_ranked.is_positive)) AS n_skipped,
    toFloat64(toInt64(countIf(sm_ranked.is_positive))) AS positives,
    toFloat64(toInt64(countIf(NOT sm_ranked.is_positive))) AS negatives
  FROM sm_ranked
  GROUP BY sm_ranked."week", sm_ranked.score
), sm_curve AS (
  /* The four counts when everything from this score up is flagged. */
  SELECT
    sm_levels."week",
    sm_levels.positives,
    sm_levels.negatives,
    sm_levels.score,
    sm_levels.n_skipped,
    SUM(sm_levels.negatives) OVER (PARTITION BY sm_levels."week" ORDER BY sm_levels.score ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) - sm_levels.negatives AS tn
  FROM sm_levels
), sm_areas AS (
  /* The metrics of the ranking, and the counts at the chosen threshold. */
  SELECT
    sm_curve."week",
    SUM(sm_curve.positives * (sm_curve.tn + sm_curve.negatives * 0.5e0)) / nullIf(SUM(sm_curve.positives) * SUM(sm_curve.negatives), 0) AS roc_auc_2,
    COALESCE(SUM(CASE WHEN sm_curve.score >= 0.5e0 THEN sm_curve.positives END), 0) AS tp,
    COALESCE(SUM(CASE WHEN NOT sm_curve.score >= 0.5e0 THEN sm_curve.positives END), 0) AS fn,
    COALESCE(SUM(CASE WHEN sm_curve.score >= 0.5e0 THEN sm_curve.negatives END), 0) AS fp,
    COALESCE(SUM(CASE WHEN NOT sm_curve.score >= 0.5e0 THEN sm_curve.negatives END), 0) AS tn,
    COALESCE(SUM(sm_curve.positives + sm_curve.negatives), 0) AS n,
    SUM(sm_curve.n_skipped) AS n_skipped
  FROM sm_curve
  GROUP BY sm_curve."week"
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
  sm_areas.roc_auc_2 AS "roc_auc"
FROM sm_areas
ORDER BY sm_areas."week" NULLS LAST
