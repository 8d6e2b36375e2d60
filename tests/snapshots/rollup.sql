WITH sm_nearest AS (
  /* The threshold of the grid that is nearest to each score, counted from 0. */
  SELECT
    CAST((TIMESTAMP 'epoch' + DATE_PART('epoch', "scored_at") * INTERVAL '1 second') AS DATE) AS "scored_at",
    CAST("score" AS DOUBLE PRECISION) >= 0.5 AS flagged,
    ABS(CAST("score" AS DOUBLE PRECISION)) < 1e308 AS is_complete,
    "is_fraud" AS label,
    CAST("score" AS DOUBLE PRECISION) AS score,
    CAST(LEAST(GREATEST(CAST("score" AS DOUBLE PRECISION), 0.0::FLOAT8), 1.0::FLOAT8) * 100.0::FLOAT8 AS INTEGER) AS nearest
  FROM "ml"."scored"
), sm_banded AS (
  /* The band of a row is the number of thresholds that flag it. */
  SELECT
    "scored_at",
    flagged,
    is_complete,
    label,
    nearest + CASE WHEN score >= (CAST(nearest AS DOUBLE PRECISION) / 100.0::FLOAT8) THEN 1 ELSE 0 END AS band
  FROM sm_nearest
  UNION ALL
  SELECT NULL, NULL, NULL, NULL, NULL FROM generate_series(1, 0) WHERE FALSE
), sm_tallies AS (
  /* How many rows there are of each kind. */
  SELECT
    "scored_at",
    flagged,
    band,
    is_complete,
    label,
    CAST(COUNT(*) AS DOUBLE PRECISION) AS n_rows
  FROM sm_banded
  GROUP BY "scored_at", flagged, band, is_complete, label
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    "scored_at",
    n_rows,
    flagged,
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
), sm_meanings AS (
  /* What each label means. */
  SELECT
    "scored_at",
    n_rows,
    flagged,
    label_key,
    band,
    is_complete,
    label_key IN (1, 0, -1) AS label_is_known,
    label_key = 1 AS label_is_positive
  FROM sm_label_keys
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    "scored_at",
    n_rows,
    flagged,
    label_is_known,
    label_is_positive,
    label_key,
    band,
    CASE WHEN is_complete AND label_is_known THEN label_is_positive END AS is_positive
  FROM sm_meanings
), sm_bands AS (
  /* The counts of each band. */
  SELECT
    "scored_at",
    CASE WHEN is_positive IS NULL THEN 0 ELSE band END AS band,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive IS NOT NULL), 0) AS n,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive IS NULL), 0) AS n_skipped,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive AND flagged), 0) AS tp,
    COALESCE(SUM(n_rows) FILTER (WHERE NOT is_positive AND flagged), 0) AS fp,
    COALESCE(SUM(n_rows) FILTER (WHERE is_positive AND NOT flagged), 0) AS fn,
    COALESCE(SUM(n_rows) FILTER (WHERE NOT is_positive AND NOT flagged), 0) AS tn,
    MIN(CASE WHEN label_is_known AND NOT label_is_positive THEN label_key END) AS label_negative
  FROM sm_decided
  GROUP BY 1, 2
), sm_found AS (
  /* The first band of each group will join every slot, which fills the gaps without a second scan. */
  SELECT
    "scored_at",
    band,
    n,
    n_skipped,
    tp,
    fn,
    fp,
    tn,
    label_negative,
    CAST(CASE WHEN ROW_NUMBER() OVER (PARTITION BY "scored_at" ORDER BY band) = 1 THEN -1 ELSE band END AS BIGINT) AS slot_key
  FROM sm_bands
), sm_slots AS (
  /* Each band under its own number, and under -1. */
  SELECT
    CAST(i AS BIGINT) AS slot_key,
    i AS slot
  FROM generate_series(0, 101) AS bands(i)
  UNION ALL
  SELECT
    CAST(-1 AS BIGINT) AS slot_key,
    i AS slot
  FROM generate_series(0, 101) AS bands(i)
), sm_spread AS (
  /* Every band of every group, some of them twice. */
  SELECT
    found."scored_at",
    CASE WHEN found.band = slots.slot THEN found.n ELSE 0 END AS n,
    CASE WHEN found.band = slots.slot THEN found.n_skipped ELSE 0 END AS n_skipped,
    CASE WHEN found.band = slots.slot THEN found.tp ELSE 0 END AS tp,
    CASE WHEN found.band = slots.slot THEN found.fn ELSE 0 END AS fn,
    CASE WHEN found.band = slots.slot THEN found.fp ELSE 0 END AS fp,
    CASE WHEN found.band = slots.slot THEN found.tn ELSE 0 END AS tn,
    found.label_negative,
    slots.slot AS band
  FROM sm_found AS found
  JOIN sm_slots AS slots
    ON found.slot_key = slots.slot_key
), sm_filled AS (
  /* Every band, occupied or not. */
  SELECT
    "scored_at",
    band,
    SUM(n) AS n,
    SUM(n_skipped) AS n_skipped,
    SUM(tp) AS tp,
    SUM(fn) AS fn,
    SUM(fp) AS fp,
    SUM(tn) AS tn,
    MIN(label_negative) AS label_negative
  FROM sm_spread
  GROUP BY "scored_at", band
), sm_named AS (
  /* The names of the two classes, as they are in any group. */
  SELECT
    "scored_at",
    band,
    n,
    n_skipped,
    tp,
    fn,
    fp,
    tn,
    CAST(COALESCE(MIN(label_negative) OVER (), 0) AS DOUBLE PRECISION) AS negative_class,
    1.0::FLOAT8 AS positive_class
  FROM sm_filled
)
SELECT
  "scored_at",
  CAST(band AS BIGINT) AS "band",
  CASE WHEN band > 0 THEN (CAST(band - 1 AS DOUBLE PRECISION) / 100.0::FLOAT8) END AS "threshold",
  CAST(n AS BIGINT) AS "n",
  CAST(n_skipped AS BIGINT) AS "n_skipped",
  CAST(tp + fn AS BIGINT) AS "positives",
  CAST(fp + tn AS BIGINT) AS "negatives",
  CAST(tp AS BIGINT) AS "tp",
  CAST(fp AS BIGINT) AS "fp",
  CAST(fn AS BIGINT) AS "fn",
  CAST(tn AS BIGINT) AS "tn",
  CAST(tp AS BIGINT) AS "n_tp",
  CAST(fp AS BIGINT) AS "n_fp",
  CAST(fn AS BIGINT) AS "n_fn",
  CAST(tn AS BIGINT) AS "n_tn",
  CAST(tp AS BIGINT) AS "tp_squares",
  CAST(fp AS BIGINT) AS "fp_squares",
  CAST(fn AS BIGINT) AS "fn_squares",
  CAST(tn AS BIGINT) AS "tn_squares",
  negative_class AS "negative_label",
  positive_class AS "positive_label",
  0.5::FLOAT8 AS "model_threshold",
  0.0::FLOAT8 AS "score_low",
  1.0::FLOAT8 AS "score_high",
  CAST('day' AS TEXT) AS "period_unit",
  CAST('UTC' AS TEXT) AS "period_zone",
  CAST(0 AS BIGINT) AS "weighted",
  CAST(11320175921376 AS BIGINT) AS "grid_id",
  CAST(1 AS BIGINT) AS "rollup_version"
FROM sm_named
ORDER BY sm_named."scored_at", sm_named.band
