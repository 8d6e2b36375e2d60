{% from "fragments/references.sql" import matched %}
WITH beside AS (
  -- Each bin beside that of the reference.
  SELECT *, negatives AS own_weight, COALESCE(theirs.reference_weight, 0) AS their_weight
  FROM previous AS own LEFT JOIN {{ cells }} AS theirs ON {{ matched(q, "theirs") }} AND own.band = theirs.reference_band
)
-- The share of each bin, on either side.
SELECT *,
  own_weight / NULLIF(SUM(own_weight) OVER ({{ keys.partition }}), 0) AS share,
  their_weight / NULLIF(SUM(their_weight) OVER ({{ keys.partition }}), 0) AS reference_share
FROM beside
