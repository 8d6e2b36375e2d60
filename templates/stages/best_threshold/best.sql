-- The best merit.
SELECT *,
  MAX(merit) OVER ({{ keys.partition }} {{ "ORDER BY merit DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW" if dialect.stores_rows }}) AS best
FROM previous
