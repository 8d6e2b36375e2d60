{% from "fragments/influence.sql" import row_value %}
-- What one model says of each row. Its class is NULL where it cannot be judged.
SELECT *,
  {% for part, source in handed.items() %}sm_{{ source }} AS sm_{{ part }},{% endfor %}
  {% for name in kept %}{{ name }} AS base_{{ name }},{% endfor %}
  {% if t.many %}
    actual AS {{ side }}_class, predicted AS {{ side }}_decision,
    {% for part in t.score_parts %}{{ part }}_value AS {{ side }}_{{ part }},{% endfor %}
  {% else %}
    {# DuckDB sorts narrow rows faster. #}
    {% set narrow = "CAST(%s AS TINYINT)" if checked and dialect.has_plans else "%s" %}
    {{ narrow % "CASE WHEN is_positive THEN 1 WHEN NOT is_positive THEN 0 END" }} AS {{ side }}_class,
    {{ narrow % "CASE WHEN flagged THEN 1 ELSE 0 END" }} AS {{ side }}_decision,
    score AS {{ side }}_score,
  {% endif %}
  {% for m in q.metrics if m.is_mean %}{{ row_value(q, m) }} AS {{ side }}_{{ q.column_of(m) }}_row,{% endfor %}
  is_odd OR lacks_score AS {{ side }}_is_suspect
FROM previous
