{% set is_settled = "TRUE" ~ " AND NOT is_young" * t.waits_for_labels ~ " AND NOT has_rival_labels" * (t.labels is not none) %}
WITH grades AS (
  SELECT *,
    {% if t.positive %}CASE WHEN label_is_known THEN CASE WHEN label_is_positive THEN 1.0 ELSE 0.0 END END
    {% else %}CASE WHEN label_key >= 0 AND label_key < 1e300 THEN CAST(label_key AS DOUBLE) END{% endif %}
    AS own_grade
  FROM previous
)
-- The grade of each item. Above 0 is relevant.
SELECT *, own_grade > 0 AS is_positive,
  {% if t.fills_labels %}CASE WHEN has_label THEN own_grade WHEN {{ is_settled }} THEN 0.0 END{% else %}own_grade{% endif %} AS grade
FROM grades
