{% from "fragments/labels.sql" import as_number %}
-- Labels in the form in which they are compared{{ ": true and yes are 1" if reading.numeric and reading.parses }}.
SELECT *,
  {% for part in t.class_parts %}
    {% if not reading.numeric %}EXACT_TEXT({{ part }})
    {% elif t.has_open_classes %}NUMBER_OR_NULL({{ part }}) -- only to tell NaN
    {% else %}{{ as_number(dialect, part, reading.kinds[part]) }}{% endif %}
    AS {{ part }}_key,
  {% endfor %}
FROM previous
