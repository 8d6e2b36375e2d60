{% from "fragments/numbers.sql" import any_odd %}
-- Whether a row makes a call raise an error, where generated SQL skips it.
SELECT *,
  has_bad_weight OR {{ any_odd(t.score_parts, dialect) }}
  {% for part in t.class_parts %}
    {% if t.classes %}OR (has_{{ part }} AND {{ part }}_class IS NULL)
    {% elif not t.many and (t.negative or not t.positive) %}OR (has_{{ part }} AND ({{ part }}_key IS NULL OR NOT {{ part }}_is_known))
    {% endif %}
  {% endfor %}
  AS is_invalid
FROM previous
