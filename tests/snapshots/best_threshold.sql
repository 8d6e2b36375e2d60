WITH sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    CAST("score" AS DOUBLE PRECISION) AS score_value,
    COALESCE(
      CASE CAST("is_fraud" AS TEXT) WHEN '0' THEN 0 WHEN '1' THEN 1 WHEN 'false' THEN 0 WHEN 'true' THEN 1 ELSE CAST(CASE WHEN CAST("is_fraud" AS TEXT) ~ '^ *[-+]?([0-9]{1,30}[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})? *$|^NaN$' THEN CAST("is_fraud" AS TEXT) END AS DOUBLE PRECISION) END,
      CASE WHEN LOWER(TRIM(CAST("is_fraud" AS TEXT))) IN ('false', 'f', 'no') THEN 0 END,
      CASE WHEN LOWER(TRIM(CAST("is_fraud" AS TEXT))) IN ('true', 't', 'yes') THEN 1 END
    ) AS label_key
  FROM "ml"."scored"
  UNION ALL
  SELECT NULL, NULL FROM generate_series(1, 0) WHERE FALSE
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    score_value AS score,
    CASE WHEN ABS(score_value) < 1e308 AND label_key IN (1, 0, -1) THEN label_key = 1 END AS is_positive
  FROM sm_label_keys
), sm_levels AS (
  /* The counts of each score. */
  SELECT
    CASE WHEN is_positive IS NULL THEN -1.7e+308::FLOAT8 ELSE score END AS score,
    CAST(COUNT(*) - COUNT(is_positive) AS DOUBLE PRECISION) AS n_skipped,
    CAST(COUNT(*) FILTER (WHERE is_positive) AS DOUBLE PRECISION) AS positives,
    CAST(COUNT(*) FILTER (WHERE NOT is_positive) AS DOUBLE PRECISION) AS negatives
  FROM sm_decided
  GROUP BY 1
), sm_curve AS (
  /* The four counts when everything from this score up is flagged. */
  SELECT
    n_skipped,
    score,
    SUM(positives) OVER (ORDER BY score DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
    SUM(positives) OVER () - SUM(positives) OVER (ORDER BY score DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fn,
    SUM(negatives) OVER (ORDER BY score DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp,
    SUM(negatives) OVER () - SUM(negatives) OVER (ORDER BY score DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tn
  FROM sm_levels
), sm_judged AS (
  /* Higher merit is better. A threshold that is undefined, or misses a constraint, has none. */
  SELECT
    score AS threshold,
    tp,
    fp,
    fn,
    tn,
    n_skipped,
    CASE WHEN score > -1e308 AND tp + fp + fn + tn > 0 THEN (2 * tp / NULLIF(2 * tp + fp + fn, 0)) END AS merit
  FROM sm_curve
), sm_best AS (
  /* The best merit. */
  SELECT
    merit,
    threshold,
    tp,
    fp,
    fn,
    tn,
    n_skipped,
    MAX(merit) OVER () AS best
  FROM sm_judged
), sm_finalists AS (
  /* The highest threshold of each merit that is as good as the best. All others merge into one row. */
  SELECT
    CASE WHEN merit >= best - 1e-12::FLOAT8 * CASE WHEN ABS(best) > 1e-200 THEN ABS(best) ELSE 0.0::FLOAT8 END THEN merit END AS merit,
    MAX(threshold) AS threshold,
    MIN(tp) AS tp,
    MIN(fp) AS fp,
    MAX(fn) AS fn,
    MAX(tn) AS tn,
    SUM(n_skipped) AS n_skipped
  FROM sm_best
  GROUP BY 1
), sm_candidates AS (
  /* The finalists, and flagging nothing. */
  SELECT
    CASE WHEN i = 0 THEN n_skipped ELSE 0 END AS n_skipped,
    (i = 0 AND merit IS NOT NULL) OR i = 1 AS is_threshold,
    CASE WHEN i = 1 THEN 1e+308::FLOAT8 ELSE threshold END AS threshold,
    CASE WHEN i = 1 THEN 0.0::FLOAT8 ELSE tp END AS tp,
    CASE WHEN i = 1 THEN 0.0::FLOAT8 ELSE fp END AS fp,
    CASE WHEN i = 1 THEN tp + fn ELSE fn END AS fn,
    CASE WHEN i = 1 THEN fp + tn ELSE tn END AS tn
  FROM sm_finalists
  CROSS JOIN generate_series(0, 1) AS twice(i)
), sm_judged_2 AS (
  /* Higher merit is better. A threshold that is undefined, or misses a constraint, has none. */
  SELECT
    tp,
    fp,
    fn,
    tn,
    threshold,
    n_skipped,
    CASE WHEN is_threshold AND tp + fp + fn + tn > 0 THEN (2 * tp / NULLIF(2 * tp + fp + fn, 0)) END AS merit
  FROM sm_candidates
), sm_best_2 AS (
  /* The best merit. */
  SELECT
    tp,
    fp,
    fn,
    tn,
    threshold,
    merit,
    n_skipped,
    MAX(merit) OVER () AS best
  FROM sm_judged_2
), sm_highest AS (
  /* The highest threshold among those as good as the best. */
  SELECT
    tp,
    fp,
    fn,
    tn,
    threshold,
    merit,
    n_skipped,
    MAX(CASE WHEN merit >= best - 1e-12::FLOAT8 * CASE WHEN ABS(best) > 1e-200 THEN ABS(best) ELSE 0.0::FLOAT8 END THEN threshold END) OVER () AS chosen
  FROM sm_best_2
), sm_winners AS (
  /* The chosen threshold of each group. A group without rows has counts of 0. */
  SELECT
    MAX(chosen) AS threshold,
    CASE
      WHEN COALESCE(MAX(tp + fp + fn + tn), 0) = 0
      THEN 0.0::FLOAT8
      ELSE MAX(CASE WHEN threshold = chosen AND merit IS NOT NULL THEN tp END)
    END AS tp,
    CASE
      WHEN COALESCE(MAX(tp + fp + fn + tn), 0) = 0
      THEN 0.0::FLOAT8
      ELSE MAX(CASE WHEN threshold = chosen AND merit IS NOT NULL THEN fp END)
    END AS fp,
    CASE
      WHEN COALESCE(MAX(tp + fp + fn + tn), 0) = 0
      THEN 0.0::FLOAT8
      ELSE MAX(CASE WHEN threshold = chosen AND merit IS NOT NULL THEN fn END)
    END AS fn,
    CASE
      WHEN COALESCE(MAX(tp + fp + fn + tn), 0) = 0
      THEN 0.0::FLOAT8
      ELSE MAX(CASE WHEN threshold = chosen AND merit IS NOT NULL THEN tn END)
    END AS tn,
    COALESCE(MAX(tp + fp + fn + tn), 0) AS n,
    COALESCE(SUM(n_skipped), 0) AS n_skipped
  FROM sm_highest
)
SELECT
  threshold IS NOT NULL AS "feasible",
  threshold AS "threshold",
  CAST(n AS BIGINT) AS "n",
  CAST(n_skipped AS BIGINT) AS "n_skipped",
  CAST(tp AS BIGINT) AS "tp",
  CAST(fp AS BIGINT) AS "fp",
  CAST(fn AS BIGINT) AS "fn",
  CAST(tn AS BIGINT) AS "tn",
  CASE WHEN threshold IS NOT NULL THEN 2 * tp / NULLIF(2 * tp + fp + fn, 0) END AS "f1"
FROM sm_winners
