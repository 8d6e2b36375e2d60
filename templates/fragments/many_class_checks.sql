{# Whether the labels are among the classes, and the scores their probabilities. #}
{% if t.classes %}
  SUM_WHERE(n_rows, {{ t.class_parts | chained("OR", "(has_{0} AND {0}_class IS NULL)") }}) AS check_bad_labels,
{% elif t.prediction %}
  SUM_WHERE(n_rows, EXACT_TEXT(actual) = EXACT_TEXT(predicted)) AS check_hits,
  {% if not dialect.is_typed %}SUM_WHERE(n_rows, {{ used }} AND HOLDS_TEXT(actual) <> HOLDS_TEXT(predicted)) AS check_partly_text,{% endif %}
{% endif %}
{% if t.score_parts and q.needing_probabilities %}
  SUM_WHERE(n_rows, {{ used }} AND ABS(CASE WHEN NOT is_odd THEN {{ t.score_parts | chained("+", "{0}_value") }} END - 1) > 0.01)
    AS check_unnormalised,
{% endif %}
