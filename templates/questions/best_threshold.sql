{% import "fragments/values.sql" as show %}
{% from "fragments/tags.sql" import tag_name %}
WITH winners AS (
  -- The chosen threshold of each group. A group without rows has counts of 0.
  SELECT {{ keys }} MAX(chosen) AS threshold,
    {% for name in outcomes + t.amount_sums %}
      CASE WHEN COALESCE(MAX(tp + fp + fn + tn), 0) = 0 THEN 0.0
        ELSE MAX(CASE WHEN threshold = chosen AND merit IS NOT NULL THEN {{ name }} END)
      END AS {{ name }},
    {% endfor %}
    {% if t.has_whole_counts %}COALESCE(MAX(tp + fp + fn + tn), 0) AS n,{% endif %}
  FROM previous
  GROUP BY ALL
)
SELECT
  {% if q.each_tag %}{{ tag_name(t) }} AS {{ q.each_tag.name }},{% endif %}
  threshold IS NOT NULL AS "feasible",
  threshold AS "threshold",
  {{ show.row_counts(t) }}
  {{ show.counts(t) }}
  {% for m in q.metrics %}CASE WHEN threshold IS NOT NULL THEN {{ show.value(q, m) }} END AS {{ m.name }},{% endfor %}
FROM winners AS own {% if totals %}JOIN {{ totals }} AS lookup ON {{ keys.match("own", "lookup") }}{% endif %}
{% if q.each_tag %}ORDER BY SORT_KEY(class_key){% endif %}
