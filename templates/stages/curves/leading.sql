WITH
leaders AS (
  -- The highest scores, with some to spare.
  SELECT score FROM {{ first }} WHERE is_used ORDER BY score DESC LIMIT {{ 2 * size + 100 }}
),
lowest_leader AS (SELECT MIN(score) AS cut FROM leaders)
-- All other rows share one score, and need no sort.
SELECT *,
  CASE WHEN score >= {{ "cut" if dialect.stores_rows else "(SELECT MIN(score) AS cut FROM leaders)" }} THEN score ELSE -1.6e308 END AS score
FROM {{ rows }} {{ "CROSS JOIN lowest_leader" if dialect.stores_rows }}
