{% from "fragments/references.sql" import matched %}
-- A row is positive at the rate of the labelled rows in its bin of the reference.
SELECT *, {{ weight }} * theirs.reference_positives / NULLIF(theirs.reference_weight, 0) AS probability
FROM previous AS own
LEFT JOIN {{ cells }} AS theirs ON {{ matched(q, "theirs") }} AND own.band = theirs.reference_band
  {% if by_decision %}AND ONE_IF(own.flagged) = theirs.reference_side{% endif %}
