{# Whether a row of the reference is of the same group as our own. `matching` are those of our keys that it has. #}
{% macro matched(q, matching, theirs) %}
  {% set same = "SAME_GROUP_ACROSS" if q.reference is defined and q.reference.table.source != q.table.source else "SAME_GROUP" %}
  TRUE
  {% for key, as_text in matching.items() %}
    {# MySQL would read any word as the number 0. #}
    {% set form = "AS_TEXT(%s)" if as_text else "%s" %}
    AND {{ same }}({{ form % ("own." ~ key) }}, {{ form % (theirs ~ ".reference_" ~ loop.index) }})
  {% endfor %}
{% endmacro %}
