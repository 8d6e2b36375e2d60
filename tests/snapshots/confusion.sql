WITH sm_tallies AS (
  /* How many rows there are of each kind. */
  SELECT
    CAST("score" AS DOUBLE PRECISION) >= 0.5 AS flagged,
    ABS(CAST("score" AS DOUBLE PRECISION)) < 1e308 AS is_complete,
    "is_fraud" AS label,
    CAST(COUNT(*) AS DOUBLE PRECISION) AS n_rows
  FROM "ml"."scored"
  GROUP BY 1, 2, 3
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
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
  SELECT NULL, NULL, NULL, NULL FROM generate_series(1, 0) WHERE FALSE
), sm_meanings AS (
  /* What each label means. */
  SELECT
    n_rows,
    flagged,
    label_key,
    is_complete,
    label_key IN (1, 0, -1) AS label_is_known,
    label_key = 1 AS label_is_positive
  FROM sm_label_keys
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    n_rows,
    flagged,
    label_is_known,
    label_is_positive,
    label_key,
    CASE WHEN is_complete AND label_is_known THEN label_is_positive END AS is_positive
  FROM sm_meanings
), sm_counts AS (
  /* The counts. */
  SELECT
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive AND flagged), 0) AS tp,
    COALESCE(SUM(n_rows) FILTER (WHERE NOT is_positive AND flagged), 0) AS fp,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive AND NOT flagged), 0) AS fn,
    COALESCE(SUM(n_rows) FILTER (WHERE NOT is_positive AND NOT flagged), 0) AS tn,
    MIN(CASE WHEN label_is_known AND NOT label_is_positive THEN label_key END) AS label_negative
  FROM sm_decided
), sm_named AS (
  /* The names of the two classes, as they are in any group. */
  SELECT
    tn,
    fp,
    fn,
    tp,
    CAST(COALESCE(MIN(label_negative) OVER (), 0) AS DOUBLE PRECISION) AS negative_class
  FROM sm_counts
), sm_cells AS (
  /* One row for each cell of the confusion matrix. */
  SELECT
    CASE WHEN i >= 2 THEN 1 ELSE 0 END AS actual_key,
    CASE WHEN i IN (1, 3) THEN 1 ELSE 0 END AS predicted_key,
    CASE WHEN i >= 2 THEN 1 ELSE negative_class END AS actual,
    CASE WHEN i IN (1, 3) THEN 1 ELSE negative_class END AS predicted,
    CASE i WHEN 0 THEN tn WHEN 1 THEN fp WHEN 2 THEN fn WHEN 3 THEN tp END AS weight
  FROM sm_named
  CROSS JOIN generate_series(0, 3) AS corners(i)
)
SELECT
  actual AS "actual",
  predicted AS "predicted",
  CAST(weight AS BIGINT) AS "n",
  CAST(weight AS BIGINT) AS "weight"
FROM sm_cells
ORDER BY sm_cells.actual_key, sm_cells.predicted_key
