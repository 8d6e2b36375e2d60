-- An empty row for each threshold, just below its band.
SELECT 2 * band + 1 AS step, 0 AS band FROM previous
UNION ALL
SELECT 2 * i AS step, i AS band FROM NUMBERS({{ size }}) AS slots
