WITH sm_zoned AS (
  /* Times on a wall clock in the zone of the period, not of the server. Dates stay. */
  SELECT
    "SCORED"."SCORE" AS score_value,
    "SCORED"."IS_FRAUD" AS label,
    CONVERT_TIMEZONE('UTC', 'Asia/Tokyo', TO_TIMESTAMP_NTZ(DATE_PART(EPOCH_SECOND, "SCORED"."SCORED_AT"), 0)) AS local_1
  FROM "ML"."SCORED"
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    DATEADD(DAY, 1 - DAYOFWEEKISO(local_1), CAST(local_1 AS DATE)) AS "week",
    score_value >= CAST('0.5' AS DOUBLE) AS flagged,
    score_value AS score,
    CASE WHEN ABS(score_value) < CAST('1e+308' AS DOUBLE) THEN label END AS is_positive
  FROM sm_zoned
), sm_levels AS (
  /* The counts of each score. */
  SELECT
    "week",
    CASE WHEN is_positive IS NULL THEN -CAST('1.7e+308' AS DOUBLE) ELSE score END AS score,
    CAST(COUNT(*) - COUNT(is_positive) AS DOUBLE) AS n_skipped,
    CAST(COUNT(CASE WHEN is_positive THEN 1 END) AS DOUBLE) AS positives,
    CAST(COUNT(CASE WHEN NOT is_positive THEN 1 END) AS DOUBLE) AS negatives,
    CAST(COUNT(CASE WHEN is_positive AND flagged THEN 1 END) AS DOUBLE) AS own_tp,
    CAST(COUNT(CASE WHEN NOT is_positive AND flagged THEN 1 END) AS DOUBLE) AS own_fp,
    CAST(COUNT(CASE WHEN is_positive AND NOT flagged THEN 1 END) AS DOUBLE) AS own_fn,
    CAST(COUNT(CASE WHEN NOT is_positive AND NOT flagged THEN 1 END) AS DOUBLE) AS own_tn
  FROM sm_decided
  GROUP BY 1, 2
), sm_blocked AS (
  /* Blocks of scores: even in log odds within their range, and in the logarithm outside. */
  SELECT
    "week",
    positives,
    negatives,
    own_tp,
    own_fp,
    own_fn,
    own_tn,
    n_skipped,
    score,
    CAST(FLOOR(
      CASE
        WHEN score > 0 AND score < 1
        THEN 64 * LN(score / (1 - score))
        WHEN score < CAST('0.0' AS DOUBLE) AND score > -CAST('1.7e+308' AS DOUBLE)
        THEN -102400 - 64 * LN(-score)
        WHEN score BETWEEN CAST('1.0' AS DOUBLE) AND CAST('1.7e+308' AS DOUBLE)
        THEN 102400 + 64 * LN(score)
        ELSE -CAST('51200.0' AS DOUBLE)
      END
    ) AS BIGINT) AS block
  FROM sm_levels
), sm_curve AS (
  /* The four counts when everything from this score up is flagged. */
  SELECT
    "week",
    block,
    positives,
    negatives,
    own_tp,
    own_fp,
    own_fn,
    own_tn,
    n_skipped,
    SUM(negatives) OVER (PARTITION BY "week", block ORDER BY score ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) - negatives AS tn
  FROM sm_blocked
), sm_merged_blocks AS (
  /* A block stands for all its scores, given the share of its own pairs that positives win. */
  SELECT
    "week",
    block,
    COALESCE(SUM(positives * (tn + negatives * CAST('0.5' AS DOUBLE))) / NULLIF(SUM(positives) * SUM(negatives), 0), 0) AS tie_share,
    SUM(positives) AS positives,
    SUM(negatives) AS negatives,
    SUM(own_tp) AS own_tp,
    SUM(own_fp) AS own_fp,
    SUM(own_fn) AS own_fn,
    SUM(own_tn) AS own_tn,
    SUM(n_skipped) AS n_skipped
  FROM sm_curve
  GROUP BY "week", block
), sm_curve_2 AS (
  /* The four counts when everything from this block up is flagged. */
  SELECT
    "week",
    positives,
    negatives,
    tie_share,
    own_tp,
    own_fp,
    own_fn,
    own_tn,
    n_skipped,
    SUM(negatives) OVER (PARTITION BY "week" ORDER BY block ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) - negatives AS tn
  FROM sm_merged_blocks
), sm_areas AS (
  /* The metrics of the ranking, and the counts at the chosen threshold. */
  SELECT
    "week",
    SUM(positives * (tn + negatives * tie_share)) / NULLIF(SUM(positives) * SUM(negatives), 0) AS roc_auc_2,
    COALESCE(SUM(own_tp), 0) AS tp,
    COALESCE(SUM(own_fp), 0) AS fp,
    COALESCE(SUM(own_fn), 0) AS fn,
    COALESCE(SUM(own_tn), 0) AS tn,
    COALESCE(SUM(positives + negatives), 0) AS n,
    SUM(n_skipped) AS n_skipped
  FROM sm_curve_2
  GROUP BY "week"
)
SELECT
  "week" AS "WEEK",
  CAST(n AS BIGINT) AS "N",
  CAST(n_skipped AS BIGINT) AS "N_SKIPPED",
  CAST(tp AS BIGINT) AS "TP",
  CAST(fp AS BIGINT) AS "FP",
  CAST(fn AS BIGINT) AS "FN",
  CAST(tn AS BIGINT) AS "TN",
  tp / NULLIF(tp + fp, 0) AS "PRECISION",
  roc_auc_2 AS "ROC_AUC"
FROM sm_areas
ORDER BY sm_areas."week" NULLS LAST
