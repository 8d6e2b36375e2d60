{% set inside = "CLAMPED(score, %s, %s)" % (grid.low, grid.high) %}
-- The threshold of the grid that is nearest to each score, counted from 0.
SELECT *,
  NEAREST_WHOLE(
    {% if grid.low %}({{ inside }} - {{ grid.low }}){% else %}{{ inside }}{% endif %}
    {% if grid.high - grid.low != 1 %} / {{ grid.high - grid.low }}{% endif %} * {{ grid.size - 1.0 }}
  ) AS nearest
FROM previous
