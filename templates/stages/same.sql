-- The same rows again.
SELECT * FROM {{ rows }}
