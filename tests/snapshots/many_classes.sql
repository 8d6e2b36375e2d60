WITH sm_tallies AS (
  /* How many rows there are of each kind. */
  SELECT
    "pets"."animal" AS label,
    "pets"."guess" AS prediction,
    CAST(COUNT(*) AS DOUBLE) AS n_rows
  FROM "ml"."pets"
  GROUP BY 1, 2
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    n_rows,
    label,
    prediction,
    TRY_CAST(label AS DOUBLE) AS label_key,
    TRY_CAST(prediction AS DOUBLE) AS prediction_key
  FROM sm_tallies
), sm_with_nan AS (
  /* The same numbers, in a form in which the statistics of a Parquet file cannot hide a NaN. */
  SELECT
    n_rows,
    label,
    prediction,
    CASE WHEN isfinite(label_key) = isinf(label_key) THEN CAST('NaN' AS DOUBLE) ELSE label_key END AS label_key,
    CASE WHEN isfinite(prediction_key) = isinf(prediction_key) THEN CAST('NaN' AS DOUBLE) ELSE prediction_key END AS prediction_key
  FROM sm_label_keys
), sm_scored AS (
  /* Whether each row has every number that it needs, and its highest score. */
  SELECT
    n_rows,
    CASE WHEN (label IS NOT NULL AND (label_key IS NULL OR NOT isnan(label_key))) THEN label END AS label_class,
    CASE WHEN (prediction IS NOT NULL AND (prediction_key IS NULL OR NOT isnan(prediction_key))) THEN prediction END AS prediction_class
  FROM sm_with_nan
), sm_decided AS (
  /* The true and the predicted class of each row. Both are NULL for a row that is skipped. */
  SELECT
    n_rows,
    CASE WHEN label_class IS NOT NULL AND prediction_class IS NOT NULL THEN label_class END AS actual,
    CASE WHEN label_class IS NOT NULL AND prediction_class IS NOT NULL THEN prediction_class END AS predicted
  FROM sm_scored
), sm_pairs AS (
  /* One row for each pair of classes that occurs. */
  SELECT
    actual,
    predicted,
    COALESCE(SUM(n_rows) FILTER (WHERE actual IS NOT NULL), 0) AS n,
    COALESCE(SUM(n_rows) FILTER (WHERE actual IS NULL), 0) AS n_skipped,
    COALESCE(SUM(n_rows) FILTER (WHERE actual IS NOT NULL), 0) AS total
  FROM sm_decided
  GROUP BY actual, predicted
), sm_sides AS (
  /* Each pair counts for its true class (side 0), and for its predicted one. */
  SELECT
    CASE WHEN i = 0 THEN n ELSE 0 END AS n,
    CASE WHEN i = 0 THEN n_skipped ELSE 0 END AS n_skipped,
    i AS side,
    CASE WHEN i = 0 THEN actual ELSE predicted END AS class_key,
    total AS pair_weight,
    CASE
      WHEN (CASE WHEN i = 0 THEN actual ELSE predicted END IS NOT DISTINCT FROM CASE WHEN i = 0 THEN predicted ELSE actual END)
      THEN 1
      ELSE 0
    END AS is_hit
  FROM sm_pairs
  CROSS JOIN range(2) AS sides(i)
), sm_involved AS (
  /* One row for each class that occurs, with three of its four counts against the rest. */
  SELECT
    class_key,
    COALESCE(SUM(pair_weight) FILTER (WHERE side = 0 AND is_hit = 1), 0) AS tp,
    COALESCE(SUM(pair_weight) FILTER (WHERE side = 0 AND is_hit = 0), 0) AS fn,
    SUM(n) AS n,
    SUM(n_skipped) AS n_skipped
  FROM sm_sides
  GROUP BY class_key
), sm_totals AS (
  /* The metrics over the classes. */
  SELECT
    SUM(tp) / NULLIF(SUM(tp + fn), 0) AS accuracy_1,
    COALESCE(SUM(n), 0) AS n,
    COALESCE(SUM(n_skipped), 0) AS n_skipped
  FROM sm_involved
)
SELECT
  CAST(n AS BIGINT) AS "n",
  CAST(n_skipped AS BIGINT) AS "n_skipped",
  accuracy_1 AS "accuracy"
FROM sm_totals
