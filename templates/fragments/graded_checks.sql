{# Whether the labels are grades. #}
{% if t.positive %}{% include "fragments/two_class_checks.sql" %}
{% else %}
  SUM_WHERE(n_rows, {{ bad_number }}) AS check_bad_rows,
  MIN(CASE WHEN has_label AND own_grade IS NULL THEN AS_TEXT(label) END) AS check_bad_grades,
{% endif %}
