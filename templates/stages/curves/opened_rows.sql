-- The rows of those blocks.
SELECT * FROM previous AS own JOIN opened_blocks AS sieve ON {{ keys.plus("block").match("own", "sieve") }}
WHERE is_positive IS NOT NULL
