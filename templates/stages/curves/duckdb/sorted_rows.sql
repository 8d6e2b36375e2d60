-- All rows in order, from one sort and no hash table.
SELECT *,
  COUNT(NULLIF(is_positive, FALSE)) OVER from_top AS found,
  ROW_NUMBER() OVER from_top AS flagged,
  LEAD(score) OVER from_top AS next_score
FROM previous
WHERE is_positive IS NOT NULL
WINDOW from_top AS ({{ keys.partition }} ORDER BY score DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)
