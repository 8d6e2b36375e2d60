{% set placed = models[-1] ~ "_placed" %}
{# Each column that the joins carry slows their sorts, so constants and what follows from `truth` are stated anew. #}
{% set restated %}
  truth = 1 AS is_positive, {% for model in models %}truth AS {{ model }}_class,{% endfor %}
  n_rows AS n_rows, {{ "0 AS check_unpaired," if models[1:] }}
{% endset %}
{% set so_far = "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW" %}
WITH
{% for model in models %}
  {{ model }}_levels AS (SELECT {{ model }}_score AS level, SUM({{ weight }}) AS size FROM {{ rows }} WHERE is_positive GROUP BY ALL),
  {{ model }}_steps AS (
    -- The weight of the positives up to each of their scores.
    SELECT *, CAST(SUM(size) OVER (ORDER BY level {{ so_far }}) AS DOUBLE) AS up_to FROM previous
  ),
{% endfor %}
  judged_rows AS (SELECT * FROM {{ rows }} WHERE truth IS NOT NULL),
{% for model in models %}
  {{ model }}_placed AS (
    -- The weight of the positives that each row outscores.
    -- Every step has its row, so FULL adds none. It keeps DuckDB from a nested loop where it expects few rows.
    SELECT *, COALESCE(CASE WHEN step.level = own.{{ model }}_score THEN step.up_to - step.size / 2.0 ELSE step.up_to END, 0) AS {{ model }}_place
    FROM previous AS own ASOF FULL JOIN {{ model }}_steps AS step ON own.{{ model }}_score >= step.level
  ),
{% endfor %}
{% for model in models %}
  {{ model }}_places AS (
    {# To count all rows is quicker, and a place is the number of positives among them. With weights, that
       difference would not be exact. #}
    SELECT {{ model }}_place AS place, {{ "SUM(CASE WHEN truth = 0 THEN weight ELSE 0 END)" if t.weight else "COUNT(*)" }} AS rivals
    FROM {{ placed }} GROUP BY ALL
  ),
  {{ model }}_rivals AS (
    -- The weight of the negatives that a positive in each place outscores.
    SELECT *, CAST(SUM(rivals) OVER (ORDER BY place {{ so_far }}) AS DOUBLE) - rivals / 2.0 {{ "- place" if not t.weight }} AS beaten FROM previous
  ),
{% endfor %}
  positive_rows AS (SELECT * FROM {{ placed }} WHERE truth = 1)
-- The weight of the other class that each row outscores under each model, with one sort for each.
-- Only the positives need a join, which is dear.
SELECT *, {{ restated }} {% for model in models %}{{ model }}.beaten AS {{ model }}_beaten,{% endfor %}
FROM positive_rows AS own
{% for model in models %}JOIN {{ model }}_rivals AS {{ model }} ON {{ model }}.place = own.{{ model }}_place {% endfor %}
UNION ALL
SELECT *, {{ restated }} {% for model in models %}{{ model }}_place AS {{ model }}_beaten,{% endfor %}
FROM {{ placed }} WHERE truth = 0
UNION ALL
SELECT *, {% for model in models %}0.0 AS {{ model }}_beaten,{% endfor %}
FROM {{ rows }} WHERE truth IS NULL
