{% set is_score = "positives + negatives > 0 AND ABS(score) < 1e308" %}
WITH
runs AS (
  -- The levels within one bin merge. One that spans several stays alone.
  SELECT {{ keys }} first_bin, last_bin, MIN(starts) AS starts, MAX(stops) AS stops, MAX(whole) AS whole, MAX(all_positives) AS all_positives,
    MIN(CASE WHEN {{ is_score }} THEN score END) AS score_low, MAX(CASE WHEN {{ is_score }} THEN {{ top }} END) AS score_high
  FROM previous
  GROUP BY ALL
),
shares AS (
  -- Tied rows are shared out in proportion.
  SELECT *, i AS bin, i = first_bin AS is_first_copy,
    CASE WHEN first_bin = last_bin THEN 1.0
      ELSE (CASE WHEN i = last_bin THEN stops ELSE i + 1.0 END - CASE WHEN i = first_bin THEN starts ELSE CAST(i AS DOUBLE) END) / NULLIF(stops - starts, 0)
    END AS share
  FROM runs CROSS JOIN NUMBERS({{ q.bins }}) AS bins
  WHERE i BETWEEN first_bin AND last_bin
),
bins AS (SELECT {{ keys }} bin, SUM(share * positives) AS found FROM shares GROUP BY ALL),
cumulated AS (
  SELECT *, whole / {{ q.bins }} AS size,
    SUM(found) OVER ({{ keys.partition }} ORDER BY bin ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS so_far
  FROM bins
)
{% macro among(name, positives, size) %}
  {{ formula("counts." ~ name, tp=positives, fp=size ~ " - " ~ positives, fn="all_positives - " ~ positives, tn="whole - all_positives - " ~ size ~ " + " ~ positives) }}
{% endmacro %}
SELECT
  CAST(bin + 1 AS BIGINT) AS "bin",
  score_low AS "score_low",
  score_high AS "score_high",
  size AS "n",
  found AS "positives",
  {{ among("precision", "found", "size") }} AS "positive_rate",
  {{ among("lift", "found", "size") }} AS "lift",
  {{ among("recall", "so_far", "size * (bin + 1)") }} AS "cumulative_recall",
  {{ among("lift", "so_far", "size * (bin + 1)") }} AS "cumulative_lift"
FROM cumulated
WHERE whole > 0
ORDER BY bin
