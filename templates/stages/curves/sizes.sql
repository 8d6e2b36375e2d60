-- The size of each group. DuckDB is several times faster at joining it than at a window over all.
SELECT {{ keys }} SUM(positives) AS all_positives, SUM(negatives) AS all_negatives, COUNT_WHERE(score > -1e308) AS level_count,
  {% if t.amounts %}
    MAX(CASE WHEN all_flagged_unknown > 0 THEN score END) AS top_unknown, MIN(CASE WHEN all_spared_unknown > 0 THEN score END) AS low_unknown,
  {% endif %}
FROM previous
GROUP BY ALL
