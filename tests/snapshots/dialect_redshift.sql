WITH sm_read AS (
  /* Numbers are widened to doubles, and times are read on a clock in UTC. */
  SELECT
    "scored"."is_fraud" AS label,
    CAST("scored"."score" AS DOUBLE PRECISION) AS score_value,
    CASE WHEN LENGTH(CAST("scored"."scored_at" AS VARCHAR)) > LENGTH(CAST(CAST("scored"."scored_at" AS TIMESTAMP) AS VARCHAR)) THEN TIMEZONE('UTC', CAST("scored"."scored_at" AS TIMESTAMPTZ)) ELSE CAST("scored"."scored_at" AS TIMESTAMP) END AS clock_1,
    LENGTH(CAST("scored"."scored_at" AS VARCHAR)) = 10 AS is_date_1
  FROM "ml"."scored"
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    CAST(DATE_TRUNC('week', CASE WHEN is_date_1 THEN clock_1 ELSE CONVERT_TIMEZONE('UTC', 'Asia/Tokyo', clock_1) END) AS DATE) AS "week",
    score_value,
    COALESCE(
      CAST(CASE WHEN CASE WHEN JSON_TYPEOF(CAST(label AS SUPER)) = 'string' THEN CAST(CAST(label AS SUPER) AS VARCHAR(65535)) WHEN label IS NOT NULL THEN JSON_SERIALIZE(CAST(label AS SUPER)) END ~ '^ *[-+]?([0-9]{1,30}[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})? *$|^NaN$' THEN CASE WHEN JSON_TYPEOF(CAST(label AS SUPER)) = 'string' THEN CAST(CAST(label AS SUPER) AS VARCHAR(65535)) WHEN label IS NOT NULL THEN JSON_SERIALIZE(CAST(label AS SUPER)) END END AS DOUBLE PRECISION),
      CASE
        WHEN LOWER(
          TRIM(
            CASE WHEN JSON_TYPEOF(CAST(label AS SUPER)) = 'string' THEN CAST(CAST(label AS SUPER) AS VARCHAR(65535)) WHEN label IS NOT NULL THEN JSON_SERIALIZE(CAST(label AS SUPER)) END
          )
        ) IN ('false', 'f', 'no')
        THEN 0
      END,
      CASE
        WHEN LOWER(
          TRIM(
            CASE WHEN JSON_TYPEOF(CAST(label AS SUPER)) = 'string' THEN CAST(CAST(label AS SUPER) AS VARCHAR(65535)) WHEN label IS NOT NULL THEN JSON_SERIALIZE(CAST(label AS SUPER)) END
          )
        ) IN ('true', 't', 'yes')
        THEN 1
      END
    ) AS label_key
  FROM sm_read
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    "week",
    score_value >= CAST('0.5' AS DOUBLE PRECISION) AS flagged,
    score_value AS score,
    CASE WHEN ABS(score_value) < CAST('1e+308' AS DOUBLE PRECISION) AND label_key IN (1, 0, -1) THEN label_key = 1 END AS is_positive
  FROM sm_label_keys
), sm_levels AS (
  /* The counts of each score. */
  SELECT
    "week",
    CASE WHEN is_positive IS NULL THEN -CAST('1.7e+308' AS DOUBLE PRECISION) ELSE score END AS score,
    CAST(COUNT(*) - COUNT(is_positive) AS DOUBLE PRECISION) AS n_skipped,
    CAST(COUNT(CASE WHEN is_positive THEN 1 END) AS DOUBLE PRECISION) AS positives,
    CAST(COUNT(CASE WHEN NOT is_positive THEN 1 END) AS DOUBLE PRECISION) AS negatives,
    CAST(COUNT(CASE WHEN is_positive AND flagged THEN 1 END) AS DOUBLE PRECISION) AS own_tp,
    CAST(COUNT(CASE WHEN NOT is_positive AND flagged THEN 1 END) AS DOUBLE PRECISION) AS own_fp,
    CAST(COUNT(CASE WHEN is_positive AND NOT flagged THEN 1 END) AS DOUBLE PRECISION) AS own_fn,
    CAST(COUNT(CASE WHEN NOT is_positive AND NOT flagged THEN 1 END) AS DOUBLE PRECISION) AS own_tn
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
        WHEN score < CAST('0.0' AS DOUBLE PRECISION) AND score > -CAST('1.7e+308' AS DOUBLE PRECISION)
        THEN -102400 - 64 * LN(-score)
        WHEN score BETWEEN CAST('1.0' AS DOUBLE PRECISION) AND CAST('1.7e+308' AS DOUBLE PRECISION)
        THEN 102400 + 64 * LN(score)
        ELSE -CAST('51200.0' AS DOUBLE PRECISION)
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
    COALESCE(SUM(positives * (tn + negatives * CAST('0.5' AS DOUBLE PRECISION))) / NULLIF(SUM(positives) * SUM(negatives), 0), 0) AS tie_share,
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
ORDER BY sm_areas."week" NULLS LAST
