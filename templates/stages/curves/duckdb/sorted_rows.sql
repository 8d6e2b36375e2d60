-- All rows in order, from one sort and no hash table.
SELECT *,
  {{ "SUM(CASE WHEN is_positive THEN units ELSE 0 END)" if t.weight else "COUNT(NULLIF(is_positive, FALSE))" }} OVER from_top AS found,
  {{ "SUM(units)" if t.weight else "ROW_NUMBER()" }} OVER from_top AS flagged,
  LEAD(score) OVER from_top AS next_score
FROM previous
WINDOW from_top AS ({{ keys.partition }} ORDER BY score DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)
