{% from "fragments/best.sql" import is_best %}
-- The highest threshold of each merit that is as good as the best. All others merge into one row.
SELECT {{ keys }}
  CASE WHEN {{ is_best() }} THEN merit END AS merit,
  {% if t.amounts %}CASE WHEN {{ is_best() }} THEN threshold END AS own_threshold,{% endif %}
  MAX(threshold) AS threshold, MIN(tp) AS tp, MIN(fp) AS fp, MAX(fn) AS fn, MAX(tn) AS tn,
  {% for name in t.amount_sums %}MAX({{ name }}) AS {{ name }},{% endfor %}
FROM previous
GROUP BY ALL
