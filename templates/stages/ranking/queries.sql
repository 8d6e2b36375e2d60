{% set is_even = "AND weight = top_weight" if t.weight else "" %}
{% set whole = {"recall_at": "all_relevant", "map": "all_relevant"} %}
WITH judged AS (
  SELECT *, CASE WHEN n_items > 0 {{ is_even }} THEN 1 ELSE 0 END AS is_counted, COALESCE(all_relevant, 0) AS n_relevant FROM previous
)
-- The metrics of each query. One with nothing relevant has none.
SELECT *, 1 AS n_rows, CASE WHEN is_counted = 1 AND n_relevant > 0 THEN 1 END = 1 AS is_positive,
  n_skipped AS check_skipped, n_items AS check_used,
  {% if t.weight %}weight * weight AS squared_weight, ONE_IF(n_items > 0 AND weight < top_weight) AS check_uneven,{% endif %}
  {% for m in q.metrics %}{% set name = q.column_of(m) %}
    {% set best = "ideal_%d" % (m.depth or 0) if m.has_gains else whole.get(m.entry.stem) %}
    CASE WHEN n_relevant > 0 THEN {{ name }}_raw {% if best %}/ NULLIF({{ best }}, 0){% endif %} END AS {{ name }}_row,
  {% endfor %}
FROM judged
