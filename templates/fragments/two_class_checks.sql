{# Whether the labels are of two classes, and the scores those of the positive one. #}
{% set parts = t.class_parts | reject("in", reading.truths) | list %}
SUM_WHERE(n_rows, {{ bad_number }}
  {% for part in parts %}
    {% if reading.is_plain(part) %}{% if reading.can_be_unknown(part) %}OR NOT {{ part }}_is_known{% endif %}
    {% else %}OR (has_{{ part }} AND ({{ part }}_key IS NULL OR NOT {{ part }}_is_known)){% endif %}
  {% endfor %}
) AS check_bad_rows,
{% if not t.positive and parts %}
  SUM_WHERE(n_rows, {{ t.class_parts | chained("OR", "{0}_key = 0") }}) AS check_zeros,
  SUM_WHERE(n_rows, {{ parts | chained("OR", "{0}_key = -1") }}) AS check_minus_ones,
{% elif t.positive and not t.negative %}
  {% if t.multiclass and t.label %}SUM_WHERE(n_rows, is_positive) AS check_positives,{% endif %}
  {% for part in t.class_parts %}{% for extreme in ["min", "max"] %}
    {{ extreme }}(CASE WHEN has_{{ part }} AND NOT {{ part }}_is_positive THEN {{ part }}_key END) AS check_{{ extreme }}_{{ part }},
  {% endfor %}{% endfor %}
{% endif %}
{% if t.may_hold_confidences %}
  {% if unflagged is defined %}{{ unflagged }} AS check_unflagged,{% else %}MIN(lowest_score) AS check_lowest_score,{% endif %}
{% endif %}
{% if t.amounts %}SUM_WHERE(n_rows, {{ used }} AND (if_flagged IS NULL OR if_spared IS NULL)) AS check_no_amount,{% endif %}
