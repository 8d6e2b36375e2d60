{# Whether a row of the reference is of the same group as our own. #}
{% macro matched(q, theirs) %}
  {% set same = "SAME_GROUP_ACROSS" if q.reference is defined and q.reference.table.source != q.table.source else "SAME_GROUP" %}
  TRUE {% for key in q.matching %}AND {{ same }}(own.{{ key }}, {{ theirs }}.reference_{{ loop.index }}) {% endfor %}
{% endmacro %}
