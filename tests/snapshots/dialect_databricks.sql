WITH sm_read AS (
  /* Numbers are widened to doubles, and times are read on a clock in UTC. */
  SELECT
    `scored`.`is_fraud` AS label,
    CAST(`scored`.`score` AS DOUBLE) AS score_value,
    CASE WHEN typeof(`scored`.`scored_at`) = 'timestamp' THEN TIMESTAMP_NTZ '1970-01-01 00:00:00' + unix_micros(CAST(`scored`.`scored_at` AS TIMESTAMP_LTZ)) * INTERVAL '0.000001' SECOND ELSE CAST(`scored`.`scored_at` AS TIMESTAMP_NTZ) END AS clock_1,
    typeof(`scored`.`scored_at`) = 'date' AS is_date_1
  FROM `ml`.`scored`
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    trunc(CAST(CASE WHEN is_date_1 THEN clock_1 ELSE convert_timezone('UTC', 'Asia/Tokyo', clock_1) END AS DATE), 'WEEK') AS `week`,
    score_value,
    CASE
      WHEN typeof(label) IN ('boolean', 'tinyint', 'smallint', 'int', 'bigint')
      THEN CASE CAST(label AS STRING) WHEN 'false' THEN 0 WHEN 'true' THEN 1 WHEN '0' THEN 0 ELSE TRY_CAST(CAST(label AS STRING) AS DOUBLE) END
      ELSE COALESCE(
        CASE WHEN LOWER(CAST(label AS STRING)) NOT IN ('true', 'false', 'yes', 'no') THEN TRY_CAST(CAST(label AS STRING) AS DOUBLE) END,
        CASE WHEN LOWER(TRIM(CAST(label AS STRING))) IN ('false', 'f', 'no') THEN 0 END,
        CASE WHEN LOWER(TRIM(CAST(label AS STRING))) IN ('true', 't', 'yes') THEN 1 END
      )
    END AS label_key
  FROM sm_read
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    `week`,
    score_value >= 0.5e0 AS flagged,
    score_value AS score,
    CASE WHEN ABS(score_value) < 1e308 AND label_key IN (1, 0, -1) THEN label_key = 1 END AS is_positive
  FROM sm_label_keys
), sm_ranked AS (
  /* Skipped rows gather, weightless, below every real score. */
  SELECT
    `week`,
    is_positive,
    flagged,
    CASE WHEN is_positive IS NULL THEN -1.7e308 ELSE score END AS score
  FROM sm_decided
), sm_levels AS (
  /* The counts of each score. */
  SELECT
    `week`,
    score,
    CAST(COUNT(*) - COUNT(is_positive) AS DOUBLE) AS n_skipped,
    CAST(COUNT(*) FILTER (WHERE is_positive) AS DOUBLE) AS positives,
    CAST(COUNT(*) FILTER (WHERE NOT is_positive) AS DOUBLE) AS negatives,
    CAST(COUNT(*) FILTER (WHERE is_positive AND flagged) AS DOUBLE) AS own_tp,
    CAST(COUNT(*) FILTER (WHERE NOT is_positive AND flagged) AS DOUBLE) AS own_fp,
    CAST(COUNT(*) FILTER (WHERE is_positive AND NOT flagged) AS DOUBLE) AS own_fn,
    CAST(COUNT(*) FILTER (WHERE NOT is_positive AND NOT flagged) AS DOUBLE) AS own_tn
  FROM sm_ranked
  GROUP BY `week`, score
), sm_blocked AS (
  /* Blocks of scores: even in log odds within their range, and in the logarithm outside. */
  SELECT
    `week`,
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
        WHEN score < 0e0 AND score > -1.7e308
        THEN -102400 - 64 * LN(-score)
        WHEN score BETWEEN 1e0 AND 1.7e308
        THEN 102400 + 64 * LN(score)
        ELSE -51200e0
      END
    ) AS BIGINT) AS block
  FROM sm_levels
), sm_curve AS (
  /* The four counts when everything from this score up is flagged. */
  SELECT
    `week`,
    block,
    positives,
    negatives,
    own_tp,
    own_fp,
    own_fn,
    own_tn,
    n_skipped,
    SUM(negatives) OVER (PARTITION BY `week`, block ORDER BY score ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) - negatives AS tn
  FROM sm_blocked
), sm_merged_blocks AS (
  /* A block stands for all its scores, given the share of its own pairs that positives win. */
  SELECT
    `week`,
    block,
    COALESCE(SUM(positives * (tn + negatives * 0.5e0)) / NULLIF(SUM(positives) * SUM(negatives), 0), 0) AS tie_share,
    SUM(positives) AS positives,
    SUM(negatives) AS negatives,
    SUM(own_tp) AS own_tp,
    SUM(own_fp) AS own_fp,
    SUM(own_fn) AS own_fn,
    SUM(own_tn) AS own_tn,
    SUM(n_skipped) AS n_skipped
  FROM sm_curve
  GROUP BY `week`, block
), sm_curve_2 AS (
  /* The four counts when everything from this block up is flagged. */
  SELECT
    `week`,
    positives,
    negatives,
    tie_share,
    own_tp,
    own_fp,
    own_fn,
    own_tn,
    n_skipped,
    SUM(negatives) OVER (PARTITION BY `week` ORDER BY block ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) - negatives AS tn
  FROM sm_merged_blocks
), sm_areas AS (
  /* The metrics of the ranking, and the counts at the chosen threshold. */
  SELECT
    `week`,
    SUM(positives * (tn + negatives * tie_share)) / NULLIF(SUM(positives) * SUM(negatives), 0) AS roc_auc_2,
    COALESCE(SUM(own_tp), 0) AS tp,
    COALESCE(SUM(own_fp), 0) AS fp,
    COALESCE(SUM(own_fn), 0) AS fn,
    COALESCE(SUM(own_tn), 0) AS tn,
    COALESCE(SUM(positives + negatives), 0) AS n,
    SUM(n_skipped) AS n_skipped
  FROM sm_curve_2
  GROUP BY `week`
)
SELECT
  `week`,
  CAST(n AS BIGINT) AS `n`,
  CAST(n_skipped AS BIGINT) AS `n_skipped`,
  CAST(tp AS BIGINT) AS `tp`,
  CAST(fp AS BIGINT) AS `fp`,
  CAST(fn AS BIGINT) AS `fn`,
  CAST(tn AS BIGINT) AS `tn`,
  tp / NULLIF(tp + fp, 0) AS `precision`,
  roc_auc_2 AS `roc_auc`
FROM sm_areas
ORDER BY sm_areas.`week` NULLS LAST
