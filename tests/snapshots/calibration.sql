WITH sm_weighed AS (
  /* Each row with its weight. */
  SELECT
    "is_fraud" AS label,
    CAST("score" AS DOUBLE PRECISION) AS score_value
  FROM "ml"."scored"
), sm_even_bins AS (
  /* The bin of each row. As in scikit-learn, a bin holds its upper edge, and the first also its lower one. */
  SELECT
    ((score_value < 0.0 OR score_value > 1.0) AND NOT (score_value = 'NaN')) AS is_odd,
    ABS(score_value) < 1e308 AS is_complete,
    label,
    CASE WHEN score_value BETWEEN 0 AND 1 THEN CASE WHEN ABS(score_value) < 1e-200 THEN 0 ELSE score_value END END AS probability,
    CASE
      WHEN score_value > 0 AND score_value <= 1
      THEN CAST(score_value * 10.0::FLOAT8 AS INTEGER) - 1 + CASE WHEN score_value > CAST(CAST(score_value * 10.0::FLOAT8 AS INTEGER) AS DOUBLE PRECISION) / 10.0::FLOAT8 THEN 1 ELSE 0 END
      WHEN score_value = 0
      THEN 0
      ELSE -1
    END AS band
  FROM sm_weighed
  UNION ALL
  SELECT NULL, NULL, NULL, NULL, NULL FROM generate_series(1, 0) WHERE FALSE
), sm_tallies AS (
  /* How many rows there are of each kind. */
  SELECT
    is_odd,
    band,
    is_complete,
    label,
    CAST(COUNT(*) AS DOUBLE PRECISION) AS n_rows,
    SUM(probability) AS probability
  FROM sm_even_bins
  GROUP BY is_odd, band, is_complete, label
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    n_rows,
    probability,
    is_odd,
    band,
    is_complete,
    COALESCE(
      CASE CAST(label AS TEXT) WHEN '0' THEN 0 WHEN '1' THEN 1 WHEN 'false' THEN 0 WHEN 'true' THEN 1 ELSE CAST(CASE WHEN CAST(label AS TEXT) ~ '^ *[-+]?([0-9]{1,30}[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})? *$|^NaN$' THEN CAST(label AS TEXT) END AS DOUBLE PRECISION) END,
      CASE WHEN LOWER(TRIM(CAST(label AS TEXT))) IN ('false', 'f', 'no') THEN 0 END,
      CASE WHEN LOWER(TRIM(CAST(label AS TEXT))) IN ('true', 't', 'yes') THEN 1 END
    ) AS label_key
  FROM sm_tallies
  UNION ALL
  SELECT NULL, NULL, NULL, NULL, NULL, NULL FROM generate_series(1, 0) WHERE FALSE
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    n_rows,
    probability,
    is_odd,
    band,
    CASE WHEN is_complete AND label_key IN (1, 0, -1) THEN label_key = 1 END AS is_positive
  FROM sm_label_keys
), sm_bins AS (
  /* The counts of each band. */
  SELECT
    CASE WHEN is_positive IS NULL THEN -1 ELSE band END AS band,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive IS NOT NULL), 0) AS n,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive), 0) AS positives,
    COALESCE(SUM(probability) FILTER (WHERE is_positive IS NOT NULL), 0) AS probabilities,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive IS NOT NULL), 0) AS total,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive IS NOT NULL AND is_odd), 0) AS improbable
  FROM sm_decided
  GROUP BY 1
), sm_vetted AS (
  /* One score that is no probability spoils its whole group. */
  SELECT
    CAST(band AS DOUBLE PRECISION) / 10 AS bin_low,
    CAST(band + 1 AS DOUBLE PRECISION) / 10 AS bin_high,
    n,
    total,
    probabilities,
    positives,
    band AS bin,
    SUM(improbable) OVER () AS any_improbable
  FROM sm_bins
)
SELECT
  bin_low AS "bin_low",
  bin_high AS "bin_high",
  CAST(n AS BIGINT) AS "n",
  CAST(total AS BIGINT) AS "weight",
  CASE WHEN any_improbable = 0 THEN probabilities / NULLIF(total, 0) END AS "mean_score",
  CASE WHEN any_improbable = 0 THEN positives / NULLIF(total, 0) END AS "positive_rate"
FROM sm_vetted
WHERE
  bin >= 0
ORDER BY sm_vetted.bin
