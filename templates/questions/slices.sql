{% from "fragments/values.sql" import value %}
{% set m = q.metrics[0] %}
{% set size = "n + n_abstained" if m.counts_abstentions else "n" %}
WITH
figures AS (SELECT *, {{ value(q, m) }} AS figure FROM previous WHERE slice_number = 0 OR {{ size }} >= {{ q.min_rows }}),
slices AS (
  -- Each slice beside the figure of its whole group.
  SELECT *, slice_number = 0 AS is_first_copy, ONE_IF(figure IS NULL) AS is_undefined,
    MAX(CASE WHEN slice_number = 0 THEN figure END) OVER ({{ keys.partition }}) AS overall
  FROM figures
)
SELECT
  CASE slice_number {% for s in q.slices %}WHEN {{ loop.index }} THEN {{ text(s.name.text) }} {% endfor %}END AS "slice_column",
  slice_value AS "slice_value",
  CAST({{ size }} AS BIGINT) AS "n",
  figure AS {{ m.name }},
  overall AS "overall"
FROM slices
WHERE slice_number > 0
ORDER BY is_undefined, figure {{ "DESC" if m.entry.better == "lower" }}, slice_number, SORT_KEY(slice_value)
