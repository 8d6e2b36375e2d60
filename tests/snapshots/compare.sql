WITH sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    "scored"."is_fraud" AS sm_other1_label,
    "scored"."score_v2" AS sm_other1_score,
    CASE WHEN isfinite(TRY_CAST("scored"."score" AS DOUBLE)) = isinf(TRY_CAST("scored"."score" AS DOUBLE)) THEN CAST('NaN' AS DOUBLE) ELSE TRY_CAST("scored"."score" AS DOUBLE) END AS score_value,
    COALESCE(
      TRY_CAST("scored"."is_fraud" AS DOUBLE),
      CASE WHEN LOWER(TRIM(CAST("scored"."is_fraud" AS VARCHAR))) IN ('false', 'f', 'no') THEN 0 END,
      CASE WHEN LOWER(TRIM(CAST("scored"."is_fraud" AS VARCHAR))) IN ('true', 't', 'yes') THEN 1 END
    ) AS label_key
  FROM "ml"."scored"
), sm_with_nan_2 AS (
  /* The same numbers, in a form in which the statistics of a Parquet file cannot hide a NaN. */
  SELECT
    sm_other1_label,
    sm_other1_score,
    score_value,
    CASE WHEN isfinite(label_key) = isinf(label_key) THEN CAST('NaN' AS DOUBLE) ELSE label_key END AS label_key
  FROM sm_label_keys
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    sm_other1_label,
    sm_other1_score,
    score_value AS score,
    CASE WHEN ABS(score_value) < 1e308 AND label_key IN (1, 0, -1) THEN label_key = 1 END AS is_positive
  FROM sm_with_nan_2
), sm_label_keys_2 AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    CASE WHEN is_positive THEN 1 WHEN NOT is_positive THEN 0 END AS this_class,
    score AS this_score,
    CASE WHEN isfinite(TRY_CAST(sm_other1_score AS DOUBLE)) = isinf(TRY_CAST(sm_other1_score AS DOUBLE)) THEN CAST('NaN' AS DOUBLE) ELSE TRY_CAST(sm_other1_score AS DOUBLE) END AS score_value,
    COALESCE(
      TRY_CAST(sm_other1_label AS DOUBLE),
      CASE WHEN LOWER(TRIM(CAST(sm_other1_label AS VARCHAR))) IN ('false', 'f', 'no') THEN 0 END,
      CASE WHEN LOWER(TRIM(CAST(sm_other1_label AS VARCHAR))) IN ('true', 't', 'yes') THEN 1 END
    ) AS label_key
  FROM sm_decided
), sm_with_nan_4 AS (
  /* The same numbers, in a form in which the statistics of a Parquet file cannot hide a NaN. */
  SELECT
    this_class,
    this_score,
    score_value,
    CASE WHEN isfinite(label_key) = isinf(label_key) THEN CAST('NaN' AS DOUBLE) ELSE label_key END AS label_key
  FROM sm_label_keys_2
), sm_decided_2 AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    this_class,
    this_score,
    score_value AS score,
    CASE WHEN ABS(score_value) < 1e308 AND label_key IN (1, 0, -1) THEN label_key = 1 END AS is_positive
  FROM sm_with_nan_4
), sm_one_row AS (
  /* All models are in the same row. */
  SELECT
    this_class,
    CASE WHEN is_positive THEN 1 WHEN NOT is_positive THEN 0 END AS other_class,
    this_score,
    score AS other_score
  FROM sm_decided_2
), sm_agreed_2 AS (
  SELECT
    CASE WHEN this_class = other_class THEN this_class END AS truth,
    this_class,
    other_class,
    this_score,
    other_score
  FROM sm_one_row
), sm_apart AS (
  /* Skipped rows are ranked apart. */
  SELECT
    truth,
    this_class,
    other_class,
    CAST(truth IS NOT NULL AS INTEGER) AS is_used,
    COALESCE(truth, -1) AS own_class,
    CASE WHEN truth IS NULL THEN 0e0 ELSE this_score END AS this_rank,
    CASE WHEN truth IS NULL THEN 0e0 ELSE other_score END AS other_rank
  FROM sm_agreed_2
), sm_placed AS (
  /* The weight of the other class that each row outscores under one model. Ties count half. */
  SELECT
    truth,
    this_class,
    other_class,
    is_used,
    other_rank,
    own_class,
    (CAST(RANK() OVER (PARTITION BY is_used ORDER BY this_rank ASC) - RANK() OVER (PARTITION BY own_class ORDER BY this_rank ASC) AS DOUBLE) + COUNT(*) OVER (PARTITION BY is_used ORDER BY this_rank ASC) - COUNT(*) OVER (PARTITION BY own_class ORDER BY this_rank ASC)) / 2 AS this_beaten
  FROM sm_apart
), sm_placed_2 AS (
  /* The weight of the other class that each row outscores under one model. Ties count half. */
  SELECT
    truth,
    this_class,
    other_class,
    this_beaten,
    (CAST(RANK() OVER (PARTITION BY is_used ORDER BY other_rank ASC) - RANK() OVER (PARTITION BY own_class ORDER BY other_rank ASC) AS DOUBLE) + COUNT(*) OVER (PARTITION BY is_used ORDER BY other_rank ASC) - COUNT(*) OVER (PARTITION BY own_class ORDER BY other_rank ASC)) / 2 AS other_beaten
  FROM sm_placed
), sm_cells AS (
  /* The rows of each class. */
  SELECT
    truth,
    CAST(COUNT(truth) AS DOUBLE) AS n,
    CAST(COALESCE(count_if(this_class IS NOT NULL AND other_class IS NULL), 0) AS DOUBLE) AS n_only_this,
    CAST(COALESCE(count_if(this_class IS NULL AND other_class IS NOT NULL), 0) AS DOUBLE) AS n_only_other,
    CAST(COUNT(truth) AS DOUBLE) AS size,
    COALESCE(SUM(CASE WHEN truth IS NOT NULL THEN this_beaten END), 0) AS this_roc_auc_1_sum,
    COALESCE(SUM(CASE WHEN truth IS NOT NULL THEN other_beaten END), 0) AS other_roc_auc_1_sum,
    COALESCE(SUM(CASE WHEN truth IS NOT NULL THEN (this_beaten - other_beaten) END), 0) AS gap_roc_auc_1_x,
    COALESCE(SUM(CASE WHEN truth IS NOT NULL THEN (this_beaten - other_beaten) * (this_beaten - other_beaten) END), 0) AS gap_roc_auc_1_xx
  FROM sm_placed_2
  GROUP BY truth
), sm_wholes AS (
  /* Each cell beside the totals of its group. */
  SELECT
    gap_roc_auc_1_xx,
    gap_roc_auc_1_x,
    size,
    n,
    n_only_this,
    n_only_other,
    truth,
    SUM(CASE WHEN truth = 1 THEN size ELSE 0e0 END) OVER () AS positives,
    SUM(CASE WHEN truth = 0 THEN size ELSE 0e0 END) OVER () AS negatives,
    SUM(CASE WHEN truth = 1 THEN this_roc_auc_1_sum ELSE 0e0 END) OVER () AS this_roc_auc_1_total,
    SUM(CASE WHEN truth = 1 THEN other_roc_auc_1_sum ELSE 0e0 END) OVER () AS other_roc_auc_1_total
  FROM sm_cells
), sm_slopes AS (
  /* The influence of a row on a metric is a scale times its own value, plus the slope of its cell. */
  SELECT
    (positives * (0 + negatives * (this_roc_auc_1_total / NULLIF(positives * negatives, 0)))) / NULLIF(positives * negatives, 0) AS this_roc_auc_1,
    (positives * (0 + negatives * (other_roc_auc_1_total / NULLIF(positives * negatives, 0)))) / NULLIF(positives * negatives, 0) AS other_roc_auc_1,
    gap_roc_auc_1_xx,
    gap_roc_auc_1_x,
    size,
    n,
    n_only_this,
    n_only_other,
    CASE truth WHEN 1 THEN 1e0 WHEN 0 THEN -1e0 END / NULLIF(positives * negatives, 0) AS roc_auc_1_scale,
    CASE
      WHEN NULLIF(positives, 0) > 1.000000001e0 AND NULLIF(negatives, 0) > 1.000000001e0
      THEN CASE truth WHEN 1 THEN positives / (NULLIF(positives, 0) - 1) ELSE negatives / (NULLIF(negatives, 0) - 1) END
    END AS roc_auc_1_correction,
    1e0 * CASE truth
      WHEN 1
      THEN (0 - this_roc_auc_1_total / NULLIF(positives * negatives, 0)) / NULLIF(positives, 0)
      WHEN 0
      THEN (1 - this_roc_auc_1_total / NULLIF(positives * negatives, 0)) / NULLIF(negatives, 0)
    END AS this_roc_auc_1_slope,
    1e0 * CASE truth
      WHEN 1
      THEN (0 - other_roc_auc_1_total / NULLIF(positives * negatives, 0)) / NULLIF(positives, 0)
      WHEN 0
      THEN (1 - other_roc_auc_1_total / NULLIF(positives * negatives, 0)) / NULLIF(negatives, 0)
    END AS other_roc_auc_1_slope
  FROM sm_wholes
), sm_over_rows AS (
  /* The variance of each metric: the sum of the squared influences of the rows. */
  SELECT
    MAX(this_roc_auc_1) AS this_roc_auc_1,
    MAX(other_roc_auc_1) AS other_roc_auc_1,
    SUM(
      roc_auc_1_correction * (roc_auc_1_scale * roc_auc_1_scale * (gap_roc_auc_1_xx - gap_roc_auc_1_x * gap_roc_auc_1_x / NULLIF(size, 0)) + size * (roc_auc_1_scale * gap_roc_auc_1_x / NULLIF(size, 0) + (this_roc_auc_1_slope - other_roc_auc_1_slope)) * (roc_auc_1_scale * gap_roc_auc_1_x / NULLIF(size, 0) + (this_roc_auc_1_slope - other_roc_auc_1_slope)))
    ) AS gap_roc_auc_1_variance,
    COALESCE(SUM(n), 0) AS n,
    COALESCE(SUM(n_only_this), 0) AS n_only_this,
    COALESCE(SUM(n_only_other), 0) AS n_only_other
  FROM sm_slopes
), sm_estimates AS (
  /* One row for each metric. */
  SELECT
    n,
    n_only_this,
    n_only_other,
    i AS turn,
    'roc_auc' AS metric,
    this_roc_auc_1 AS this_value,
    other_roc_auc_1 AS other_value,
    gap_roc_auc_1_variance AS spread,
    gap_roc_auc_1_variance AS test_spread
  FROM sm_over_rows
  CROSS JOIN range(1) AS turns(i)
), sm_scaled AS (
  SELECT
    metric,
    this_value,
    other_value,
    n,
    n_only_this,
    n_only_other,
    turn,
    1.9599639845400536e0 * CASE WHEN spread > 0 THEN SQRT(spread) WHEN spread > -1e-09 THEN 0e0 END AS margin,
    CASE
      WHEN ABS(this_value - other_value) < 1e-13 AND test_spread IS NOT NULL
      THEN 0e0
      WHEN test_spread > 1e-30
      THEN (this_value - other_value) / SQRT(test_spread)
    END AS z
  FROM sm_estimates
)
SELECT
  metric AS "metric",
  this_value AS "this",
  other_value AS "other",
  this_value - other_value AS "difference",
  this_value - other_value - margin AS "low",
  this_value - other_value + margin AS "high",
  z AS "z",
  CASE
    WHEN z = 0
    THEN 1e0
    ELSE CASE
      WHEN ABS(z) > 37
      THEN 0e0
      WHEN ABS(z) > 7.07106781186547e0
      THEN 2 * EXP(-ABS(z) * ABS(z) / 2) / (ABS(z) + 1 / (ABS(z) + 2 / (ABS(z) + 3 / (ABS(z) + 4 / (ABS(z) + 0.65e0))))) / 2.506628274631e0
      ELSE 2 * EXP(-ABS(z) * ABS(z) / 2) * ((((((0.0352624965998911e0 * ABS(z) + 0.700383064443688e0) * ABS(z) + 6.37396220353165e0) * ABS(z) + 33.912866078383e0) * ABS(z) + 112.079291497871e0) * ABS(z) + 221.213596169931e0) * ABS(z) + 220.206867912376e0) / (((((((0.0883883476483184e0 * ABS(z) + 1.75566716318264e0) * ABS(z) + 16.064177579207e0) * ABS(z) + 86.7807322029461e0) * ABS(z) + 296.564248779674e0) * ABS(z) + 637.333633378831e0) * ABS(z) + 793.826512519948e0) * ABS(z) + 440.413735824752e0)
    END
  END AS "p_value",
  CAST(n AS BIGINT) AS "n",
  CAST(n_only_this AS BIGINT) AS "n_only_this",
  CAST(n_only_other AS BIGINT) AS "n_only_other"
FROM sm_scaled
ORDER BY sm_scaled.turn ASC
