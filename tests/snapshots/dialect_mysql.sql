WITH sm_read AS (
  /* Numbers are widened to doubles, and times are read on a clock in UTC. */
  SELECT
    `scored`.`is_fraud` AS label,
    CAST(`scored`.`score` AS DOUBLE) AS score_value,
    CAST(`scored`.`scored_at` AS DATETIME(6)) AS clock_1,
    CHAR_LENGTH(`scored`.`scored_at`) = 10 AS is_date_1
  FROM `ml`.`scored`
), sm_zoned AS (
  /* Times on a wall clock in the zone of the period, not of the server. Dates stay. */
  SELECT
    score_value,
    label,
    CASE
      WHEN is_date_1
      THEN clock_1
      ELSE TIMESTAMPADD(SECOND, CASE WHEN clock_1 >= '2050-01-01 00:00:00' THEN NULL WHEN clock_1 >= '1970-01-01 00:00:00' THEN 32400 END, clock_1)
    END AS local_1
  FROM sm_read
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    DATE_SUB(DATE(local_1), INTERVAL WEEKDAY(local_1) DAY) AS `week`,
    score_value,
    COALESCE(
      CASE CAST(label AS BINARY) WHEN '0' THEN 0 WHEN '1' THEN 1 WHEN X'00' THEN 0 WHEN X'01' THEN 1 ELSE CASE WHEN CONVERT(label USING utf8mb4) REGEXP '^ *[-+]?([0-9]{1,30}[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})? *$' THEN CASE WHEN CHARSET(label) = 'binary' THEN CAST(label AS DOUBLE) ELSE CAST(CONVERT(label USING utf8mb4) AS DOUBLE) END END END,
      CASE WHEN LOWER(TRIM(CONVERT(label USING utf8mb4))) IN ('false', 'f', 'no') THEN 0 END,
      CASE WHEN LOWER(TRIM(CONVERT(label USING utf8mb4))) IN ('true', 't', 'yes') THEN 1 END
    ) AS label_key
  FROM sm_zoned
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    `week`,
    score_value AS score,
    CASE WHEN ABS(score_value) < 1e308 AND label_key IN (1, 0, -1) THEN label_key = 1 END AS is_positive
  FROM sm_label_keys
), sm_levels AS (
  /* The counts of each score. */
  SELECT
    `week`,
    CASE WHEN is_positive IS NULL THEN -1.7e308 ELSE score END AS score,
    CAST(COUNT(*) - COUNT(is_positive) AS DOUBLE) AS n_skipped,
    CAST(COUNT(CASE WHEN is_positive THEN 1 END) AS DOUBLE) AS positives,
    CAST(COUNT(CASE WHEN NOT is_positive THEN 1 END) AS DOUBLE) AS negatives
  FROM sm_decided
  GROUP BY 1, 2
), sm_curve AS (
  /* The four counts when everything from this score up is flagged. */
  SELECT
    `week`,
    positives,
    negatives,
    score,
    n_skipped,
    SUM(negatives) OVER (PARTITION BY `week` ORDER BY score ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) - negatives AS tn
  FROM sm_levels
), sm_areas AS (
  /* The metrics of the ranking, and the counts at the chosen threshold. */
  SELECT
    `week`,
    SUM(positives * (tn + negatives * 0.5e0)) / NULLIF(SUM(positives) * SUM(negatives), 0) AS roc_auc_2,
    COALESCE(SUM(CASE WHEN score >= 0.5e0 THEN positives END), 0) AS tp,
    COALESCE(SUM(CASE WHEN NOT score >= 0.5e0 THEN positives END), 0) AS fn,
    COALESCE(SUM(CASE WHEN score >= 0.5e0 THEN negatives END), 0) AS fp,
    COALESCE(SUM(CASE WHEN NOT score >= 0.5e0 THEN negatives END), 0) AS tn,
    COALESCE(SUM(positives + negatives), 0) AS n,
    SUM(n_skipped) AS n_skipped
  FROM sm_curve
  GROUP BY `week`
)
SELECT /*+ SET_VAR(time_zone = '+00:00') */
  `week`,
  CAST(n AS SIGNED) AS `n`,
  CAST(n_skipped AS SIGNED) AS `n_skipped`,
  CAST(tp AS SIGNED) AS `tp`,
  CAST(fp AS SIGNED) AS `fp`,
  CAST(fn AS SIGNED) AS `fn`,
  CAST(tn AS SIGNED) AS `tn`,
  tp / NULLIF(tp + fp, 0) AS `precision`,
  roc_auc_2 AS `roc_auc`
FROM sm_areas
ORDER BY sm_areas.`week` IS NULL, sm_areas.`week`
