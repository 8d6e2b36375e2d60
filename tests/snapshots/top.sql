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
), sm_leaders AS (
  /* The highest scores, with some to spare. */
  SELECT
    score_value AS score
  FROM sm_label_keys
  WHERE
    ABS(score_value) < 1e308 AND label_key IN (1, 0, -1)
  ORDER BY sm_label_keys.score_value DESC
  LIMIT 2100
), sm_leading AS (
  /* All other rows share one score, and need no sort. */
  SELECT
    ABS(CAST("score" AS DOUBLE PRECISION)) < 1e308 AS is_complete,
    "is_fraud" AS label,
    CASE
      WHEN CAST("score" AS DOUBLE PRECISION) >= (
        SELECT
          MIN(score) AS cut
        FROM sm_leaders
      )
      THEN CAST("score" AS DOUBLE PRECISION)
      ELSE -1.6e+308::FLOAT8
    END AS score
  FROM "ml"."scored"
  UNION ALL
  SELECT NULL, NULL, NULL FROM generate_series(1, 0) WHERE FALSE
), sm_tallies AS (
  /* How many rows there are of each kind. */
  SELECT
    score,
    is_complete,
    label,
    CAST(COUNT(*) AS DOUBLE PRECISION) AS n_rows
  FROM sm_leading
  GROUP BY score, is_complete, label
), sm_label_keys_2 AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    n_rows,
    score,
    is_complete,
    COALESCE(
      CASE CAST(label AS TEXT) WHEN '0' THEN 0 WHEN '1' THEN 1 WHEN 'false' THEN 0 WHEN 'true' THEN 1 ELSE CAST(CASE WHEN CAST(label AS TEXT) ~ '^ *[-+]?([0-9]{1,30}[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})? *$|^NaN$' THEN CAST(label AS TEXT) END AS DOUBLE PRECISION) END,
      CASE WHEN LOWER(TRIM(CAST(label AS TEXT))) IN ('false', 'f', 'no') THEN 0 END,
      CASE WHEN LOWER(TRIM(CAST(label AS TEXT))) IN ('true', 't', 'yes') THEN 1 END
    ) AS label_key
  FROM sm_tallies
  UNION ALL
  SELECT NULL, NULL, NULL, NULL FROM generate_series(1, 0) WHERE FALSE
), sm_decided_2 AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    n_rows,
    score,
    CASE WHEN is_complete AND label_key IN (1, 0, -1) THEN label_key = 1 END AS is_positive
  FROM sm_label_keys_2
), sm_ranked AS (
  /* Skipped rows gather, weightless, below every real score. */
  SELECT
    n_rows,
    is_positive,
    CASE WHEN is_positive IS NULL THEN -1.7e+308::FLOAT8 ELSE score END AS score
  FROM sm_decided_2
  UNION ALL
  SELECT NULL, NULL, NULL FROM generate_series(1, 0) WHERE FALSE
), sm_levels AS (
  /* The counts of each score. */
  SELECT
    score,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive IS NOT NULL), 0) AS n,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive IS NULL), 0) AS n_skipped,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive), 0) AS positives,
    COALESCE(SUM(n_rows) FILTER (WHERE NOT is_positive), 0) AS negatives
  FROM sm_ranked
  GROUP BY score
), sm_curve AS (
  /* The four counts when everything from this score up is flagged. */
  SELECT
    positives,
    negatives,
    n,
    n_skipped,
    score,
    SUM(positives) OVER (ORDER BY score DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS tp,
    SUM(negatives) OVER (ORDER BY score DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS fp
  FROM sm_levels
), sm_room AS (
  /* The capacity that is left when the turn of a score comes. */
  SELECT
    positives,
    negatives,
    score AS threshold,
    n,
    n_skipped,
    CASE WHEN score = -1.6e308 AND (tp - positives) + (fp - negatives) < 1000 THEN 1 ELSE 0 END AS check_gave_up,
    positives + negatives AS size,
    CASE
      WHEN score > -1e308 AND (tp - positives) + (fp - negatives) < 1000.0::FLOAT8 * 0.999999999999::FLOAT8
      THEN 1000.0::FLOAT8 - (tp - positives) - (fp - negatives)
    END AS room_0
  FROM sm_curve
), sm_taken AS (
  /* Rows tied at a cut are taken in proportion. */
  SELECT
    COALESCE(SUM(CASE WHEN room_0 >= size * 0.999999999999::FLOAT8 THEN positives ELSE positives * room_0 / NULLIF(size, 0) END) FILTER (WHERE room_0 IS NOT NULL), 0) AS tp_0,
    COALESCE(SUM(CASE WHEN room_0 >= size * 0.999999999999::FLOAT8 THEN negatives ELSE negatives * room_0 / NULLIF(size, 0) END) FILTER (WHERE room_0 IS NOT NULL), 0) AS fp_0,
    MIN(CASE WHEN room_0 IS NOT NULL THEN threshold END) AS threshold_0,
    COALESCE(SUM(n), 0) AS n,
    COALESCE(SUM(n_skipped), 0) AS n_skipped,
    COALESCE(SUM(positives), 0) AS positives,
    COALESCE(SUM(negatives), 0) AS negatives,
    COALESCE(SUM(check_gave_up), 0) AS check_gave_up
  FROM sm_room
), sm_cuts AS (
  /* One row for each cut. */
  SELECT
    n,
    n_skipped,
    positives,
    negatives,
    1000.0::FLOAT8 AS k,
    CASE WHEN check_gave_up = 0 THEN threshold_0 END AS threshold,
    CASE WHEN check_gave_up = 0 THEN tp_0 END AS tp,
    CASE WHEN check_gave_up = 0 THEN fp_0 END AS fp
  FROM sm_taken
)
SELECT
  CAST(k AS BIGINT) AS "k",
  threshold AS "threshold",
  CAST(n AS BIGINT) AS "n",
  CAST(n_skipped AS BIGINT) AS "n_skipped",
  tp AS "tp",
  fp AS "fp",
  tp / NULLIF(tp + fp, 0) AS "precision",
  tp / NULLIF(tp + (positives - tp), 0) AS "recall",
  (tp / NULLIF(tp + fp, 0)) / NULLIF((tp + (positives - tp)) / NULLIF(tp + fp + (positives - tp) + (negatives - fp), 0), 0) AS "lift"
FROM sm_cuts
