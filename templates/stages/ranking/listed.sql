{% from "fragments/lists.sql" import has_keys %}
WITH usable AS (
  SELECT *,
    CASE WHEN {{ has_keys(q.query_keys, kinds, dialect) }} AND (is_complete OR (has_weight AND lacks_score)) THEN grade END AS grade
  FROM previous
)
-- An item without a score is in no list. The grade is NULL for a row that is skipped.
SELECT *, CASE WHEN grade IS NOT NULL AND is_complete THEN score ELSE -1.7e308 END AS place_score FROM usable
