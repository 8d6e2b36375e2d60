-- Numbers are widened to doubles, and times are read on a clock in UTC.
SELECT *, 1 AS n_rows,
  {% for part in t.class_parts %}sm_{{ part }} AS {{ part }},{% endfor %}
  {% for part in q.number_parts %}
    {{ "AS_THRESHOLD" if part == "threshold" else "AS_DOUBLE" }}(sm_{{ part }}) AS {{ part }}_value,
  {% endfor %}
  {% if t.cluster %}sm_cluster AS cluster_key,{% endif %}
  {% if "time" in t.columns %}UTC_CLOCK(sm_time) AS time_clock,{% endif %}
  {% for group in q.all_groups %}
    {% set column = "sm_group_" ~ loop.index %}
    {% if group.period %}
      UTC_CLOCK({{ column }}) AS clock_{{ loop.index }}, HOLDS_DATE({{ column }}) AS is_date_{{ loop.index }},
    {% else %}
      {{ column }} AS group_{{ loop.index }},
    {% endif %}
  {% endfor %}
FROM previous
