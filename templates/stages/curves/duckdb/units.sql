-- The rows that count, with each weight as a whole number.
-- A window over those is twice as fast as over doubles, and a difference of their sums is exact.
SELECT *, {% if t.weight %}CAST(weight * {{ scale }} AS HUGEINT) AS units{% endif %}
FROM previous
WHERE is_positive IS NOT NULL
