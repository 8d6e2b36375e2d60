{% from "fragments/references.sql" import matched %}
{# Subqueries are quicker only where all of them share one result. Elsewhere each reads the reference again,
   and Trino refuses a plan of over 150 stages. #}
{% set is_joined = edges and (q.matching or not dialect.has_cheap_subqueries) %}
{% macro edge(i) %}
  {% if not edges %}{{ bins[i - 1] }}{% elif is_joined %}edges.edge_{{ i }}{% else %}(SELECT edge_{{ i }} FROM {{ edges }}){% endif %}
{% endmacro %}
{# Halving the bins at each step keeps many of them quick. #}
{% macro search(first, last) %}
  {% if last - first < 4 %}
    {% for i in range(last, first, -1) %}{{ "CASE" if loop.first }} WHEN score > {{ edge(i) }} THEN {{ i }}{% endfor %}
    {% if last > first %}ELSE {{ first }} END{% else %}{{ first }}{% endif %}
  {% else %}
    {% set middle = (first + last + 1) // 2 %}
    CASE WHEN score > {{ edge(middle) }} THEN {{ search(middle, last) }} ELSE {{ search(first, middle - 1) }} END
  {% endif %}
{% endmacro %}
-- The bin of each row. A bin holds its upper edge, and the outer bins have no end.
SELECT *, {{ search(0, size - 1) }} AS band
FROM previous AS own {% if is_joined and q.matching %}LEFT JOIN {{ edges }} AS edges ON {{ matched(q, "edges") }}
{% elif is_joined %}CROSS JOIN {{ edges }} AS edges{% endif %}
