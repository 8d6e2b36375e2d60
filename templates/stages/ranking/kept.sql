{% from "fragments/lists.sql" import discount %}
{% set matters = "place_score > -1.6e308 AND (grade > 0 OR place > first_place)" ~ (" AND first_place <= %d" % q.depth if q.depth else "") %}
WITH placed AS (
  -- The place of each item, and the first place of its tie.
  SELECT *, ROW_NUMBER() OVER list AS place, RANK() OVER list AS first_place
  FROM previous
  WINDOW list AS ({{ keys.partition }} ORDER BY place_score DESC)
),
marked AS (
  SELECT *, CASE WHEN {{ matters }} THEN first_place ELSE 0 END AS tie,
    CASE WHEN grade > 0 THEN place ELSE 0 END AS own_place, CASE WHEN grade > 0 THEN grade ELSE 0.0 END AS gain
  FROM placed
)
-- Only relevant items and ties matter. All other items of a list merge, as tie 0.
SELECT {{ keys }} tie, own_place, MAX(gain) AS grade, MAX(place) AS last_place,
  {% for depth in q.gain_depths %}
    SUM(CASE WHEN place > first_place AND tie > 0 THEN {{ discount("place", depth) }} ELSE 0.0 END) AS later_discounts_{{ depth }},
  {% endfor %}
  {% if not q.has_shortlist %}{% include "fragments/list_totals.sql" %}{% endif %}
FROM marked
GROUP BY ALL
