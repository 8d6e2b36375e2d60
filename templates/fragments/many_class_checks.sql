{# Whether the labels are among the classes, and the scores their probabilities. #}
SUM_WHERE(n_rows, {{ bad_number }} {% for part in t.class_parts if t.classes %}OR (has_{{ part }} AND {{ part }}_class IS NULL) {% endfor %})
  AS check_bad_rows,
{% if t.prediction and not t.classes %}
  SUM_WHERE(n_rows, EXACT_TEXT(actual) = EXACT_TEXT(predicted)) AS check_hits,
  {% if not dialect.is_typed %}SUM_WHERE(n_rows, {{ used }} AND HOLDS_TEXT(actual) <> HOLDS_TEXT(predicted)) AS check_partly_text,{% endif %}
{% endif %}
{% if t.score_parts and q.needing_probabilities %}
  SUM_WHERE(n_rows, {{ used }} AND ABS(CASE WHEN NOT is_odd THEN {{ t.score_parts | chained("+", "{0}_value") }} END - 1) > 0.01)
    AS check_unnormalised,
{% endif %}
