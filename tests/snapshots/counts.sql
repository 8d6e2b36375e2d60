WITH sm_tallies AS (
  /* How many rows there are of each kind. */
  SELECT
    "country",
    CAST("score" AS DOUBLE PRECISION) >= 0.5 AS flagged,
    ABS(CAST("score" AS DOUBLE PRECISION)) < 1e308 AS is_complete,
    "is_fraud" AS label,
    CAST(COUNT(*) AS DOUBLE PRECISION) AS n_rows
  FROM "ml"."scored"
  GROUP BY 1, 2, 3, 4
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    "country",
    n_rows,
    flagged,
    is_complete,
    COALESCE(
      CASE CAST(label AS TEXT) WHEN '0' THEN 0 WHEN '1' THEN 1 WHEN 'false' THEN 0 WHEN 'true' THEN 1 ELSE CAST(CASE WHEN CAST(label AS TEXT) ~ '^ *[-+]?([0-9]{1,30}[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})? *$|^NaN$' THEN CAST(label AS TEXT) END AS DOUBLE PRECISION) END,
      CASE WHEN LOWER(TRIM(CAST(label AS TEXT))) IN ('false', 'f', 'no') THEN 0 END,
      CASE WHEN LOWER(TRIM(CAST(label AS TEXT))) IN ('true', 't', 'yes') THEN 1 END
    ) AS label_key
  FROM sm_tallies
  UNION ALL
  SELECT NULL, NULL, NULL, NULL, NULL FROM generate_series(1, 0) WHERE FALSE
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    "country",
    n_rows,
    flagged,
    CASE WHEN is_complete AND label_key IN (1, 0, -1) THEN label_key = 1 END AS is_positive
  FROM sm_label_keys
), sm_counts AS (
  /* The counts. */
  SELECT
    "country",
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive IS NOT NULL), 0) AS n,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive IS NULL), 0) AS n_skipped,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive AND flagged), 0) AS tp,
    COALESCE(SUM(n_rows) FILTER (WHERE NOT is_positive AND flagged), 0) AS fp,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive AND NOT flagged), 0) AS fn,
    COALESCE(SUM(n_rows) FILTER (WHERE NOT is_positive AND NOT flagged), 0) AS tn
  FROM sm_decided
  GROUP BY "country"
)
SELECT
  "country",
  CAST(n AS BIGINT) AS "n",
  CAST(n_skipped AS BIGINT) AS "n_skipped",
  CAST(tp AS BIGINT) AS "tp",
  CAST(fp AS BIGINT) AS "fp",
  CAST(fn AS BIGINT) AS "fn",
  CAST(tn AS BIGINT) AS "tn",
  tp / NULLIF(tp + fp, 0) AS "precision",
  tp / NULLIF(tp + fn, 0) AS "recall"
FROM sm_counts
ORDER BY CASE WHEN CAST(pg_typeof(sm_counts."country") AS TEXT) IN ('text', 'character varying', 'character') THEN CAST(sm_counts."country" AS TEXT) END COLLATE "C", sm_counts."country"
