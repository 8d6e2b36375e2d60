-- The units of each class.
SELECT {{ keys }}
  {{ "SUM_WHERE(units, is_positive)" if t.weight else "CAST(COUNT_WHERE(is_positive) AS BIGINT)" }} AS all_found,
  {{ "SUM(units)" if t.weight else "COUNT(*)" }} AS all_flagged
FROM previous
GROUP BY ALL
