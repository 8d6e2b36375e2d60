WITH sm_read AS (
  /* Numbers are widened to doubles, and times are read on a clock in UTC. */
  SELECT
    [scored].[is_fraud] AS label,
    CAST([scored].[score] AS FLOAT) AS score_value,
    CAST(SWITCHOFFSET(CAST([scored].[scored_at] AS DATETIMEOFFSET), '+00:00') AS DATETIME2) AS clock_1,
    CASE
      WHEN LEN(CONVERT(VARCHAR(40), [scored].[scored_at], 126)) = 10
      THEN 1
      WHEN NOT (LEN(CONVERT(VARCHAR(40), [scored].[scored_at], 126)) = 10)
      THEN 0
    END AS is_date_1
  FROM [ml].[scored]
), sm_zoned AS (
  /* Times on a wall clock in the zone of the period, not of the server. Dates stay. */
  SELECT
    score_value AS score_value,
    label AS label,
    CASE
      WHEN is_date_1 = 1
      THEN clock_1
      ELSE DATEADD(SECOND, CASE WHEN clock_1 >= '2050-01-01 00:00:00' THEN NULL WHEN clock_1 >= '1970-01-01 00:00:00' THEN 32400 END, clock_1)
    END AS local_1
  FROM sm_read
), sm_label_keys AS (
  /* Labels in the form in which they are compared: true and yes are 1. */
  SELECT
    DATEADD(DAY, -(DATEDIFF(DAY, DATEFROMPARTS(1, 1, 1), local_1) % 7), CAST(local_1 AS DATE)) AS [week],
    score_value AS score_value,
    COALESCE(
      CASE WHEN TRY_CAST(NULLIF(CAST(label AS NVARCHAR(4000)), '') AS FLOAT) IS NOT NULL THEN TRY_CAST(label AS FLOAT) END,
      CASE WHEN LOWER(TRIM(CAST(label AS NVARCHAR(4000)))) IN (N'false', N'f', N'no') THEN 0 END,
      CASE WHEN LOWER(TRIM(CAST(label AS NVARCHAR(4000)))) IN (N'true', N't', N'yes') THEN 1 END
    ) AS label_key
  FROM sm_zoned
), sm_decided AS (
  /* The positive label is 1, true or yes. NULL marks a row that is skipped. */
  SELECT
    [week] AS [week],
    score_value AS score,
    CASE
      WHEN ABS(score_value) < 1e308 AND label_key IN (1, 0, -1)
      THEN CASE WHEN label_key = 1 THEN 1 WHEN NOT (label_key = 1) THEN 0 END
    END AS is_positive
  FROM sm_label_keys
), sm_ranked AS (
  /* Skipped rows gather, weightless, below every real score. */
  SELECT
    [week] AS [week],
    is_positive AS is_positive,
    CASE WHEN is_positive IS NULL THEN -1.7e308 ELSE score END AS score
  FROM sm_decided
), sm_levels AS (
  /* The counts of each score. */
  SELECT
    [week] AS [week],
    score AS score,
    CAST(COUNT_BIG(*) - COUNT_BIG(is_positive) AS FLOAT) AS n_skipped,
    CAST(COUNT_BIG(CASE WHEN is_positive = 1 THEN 1 END) AS FLOAT) AS positives,
    CAST(COUNT_BIG(CASE WHEN NOT is_positive = 1 THEN 1 END) AS FLOAT) AS negatives
  FROM sm_ranked
  GROUP BY [week], score
), sm_curve AS (
  /* The four counts when everything from this score up is flagged. */
  SELECT
    [week] AS [week],
    positives AS positives,
    negatives AS negatives,
    score AS score,
    n_skipped AS n_skipped,
    SUM(negatives) OVER (PARTITION BY [week] ORDER BY score ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) - negatives AS tn
  FROM sm_levels
), sm_areas AS (
  /* The metrics of the ranking, and the counts at the chosen threshold. */
  SELECT
    [week] AS [week],
    SUM(positives * (tn + negatives * 0.5e0)) / NULLIF(SUM(positives) * SUM(negatives), 0) AS roc_auc_2,
    COALESCE(SUM(CASE WHEN score >= 0.5e0 THEN positives END), 0) AS tp,
    COALESCE(SUM(CASE WHEN NOT score >= 0.5e0 THEN positives END), 0) AS fn,
    COALESCE(SUM(CASE WHEN score >= 0.5e0 THEN negatives END), 0) AS fp,
    COALESCE(SUM(CASE WHEN NOT score >= 0.5e0 THEN negatives END), 0) AS tn,
    COALESCE(SUM(positives + negatives), 0) AS n,
    SUM(n_skipped) AS n_skipped
  FROM sm_curve
  GROUP BY [week]
)
SELECT
  [week],
  CAST(n AS BIGINT) AS [n],
  CAST(n_skipped AS BIGINT) AS [n_skipped],
  CAST(tp AS BIGINT) AS [tp],
  CAST(fp AS BIGINT) AS [fp],
  CAST(fn AS BIGINT) AS [fn],
  CAST(tn AS BIGINT) AS [tn],
  tp / NULLIF(tp + fp, 0) AS [precision],
  roc_auc_2 AS [roc_auc]
FROM sm_areas
ORDER BY CASE WHEN sm_areas.[week] IS NULL THEN 1 ELSE 0 END, sm_areas.[week]
