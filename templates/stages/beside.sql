-- The totals of each group, beside its metrics of the ranking.
SELECT * FROM {{ totals }} AS own LEFT JOIN previous AS subset ON {{ keys.match("own", "subset") }}
