{% from "fragments/lists.sql" import has_keys, ideal_sums %}
-- The best possible list of each query, from all that were judged.
SELECT {% for key in keys %}{{ forms[loop.index0] }}({{ key }}) AS judged_{{ loop.index0 }},{% endfor %}
  {{ ideal_sums(asked) }}
  {% if not t.positive %}MIN(CASE WHEN has_label AND own_grade IS NULL THEN AS_TEXT(label) END) AS check_bad_judgements,{% endif %}
FROM previous
WHERE {{ has_keys(q.keys, kinds, dialect) }}
GROUP BY ALL
