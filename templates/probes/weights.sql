-- How far the weights spread, to choose a plan.
SELECT MIN(weight) AS "lightest", SUM(weight) AS "total" FROM previous WHERE is_positive IS NOT NULL
