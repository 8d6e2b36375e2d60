{% import "fragments/values.sql" as show %}
SELECT
  CASE i {% for strategy in q.strategies %}WHEN {{ loop.index0 }} THEN '{{ strategy }}' {% endfor %}END AS "strategy",
  {{ show.row_counts(t) }}
  {% for m in q.metrics %}
    {% if m.family in ["counts", "answers"] %}
      {{ show.value(q, m) }}
    {% else %}
      CASE WHEN i = 0 THEN {{ show.value(q, m) }} ELSE {{ show.or_zero_division(q, "dummy_" ~ q.column_of(m)) }} END
    {% endif %}
    AS {{ m.name }},
    {% for side in ["low", "high"] if q.z and m.has_interval %}
      CASE WHEN i = 0 THEN {{ q.column_of(m) }}_{{ side }} END AS {{ alias(m.name.text ~ "_" ~ side) }},
    {% endfor %}
  {% endfor %}
FROM previous
ORDER BY i
