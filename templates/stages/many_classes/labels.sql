{% from "fragments/labels.sql" import present %}
{% from "fragments/lookups.sql" import found, join %}
-- The class of each label: {{ "its position among the classes" if t.classes else "the label itself" }}.
SELECT *,
  {% for part in t.class_parts %}
    {{ present(reading, part) }} AS has_{{ part }},
    {% if lookup %}{{ found(part ~ "_places") }}
    {% elif t.classes %}CASE {{ part }}_key {% for c in t.classes %}WHEN {{ reading.literal(c) }} THEN {{ loop.index0 }} {% endfor %}END
    {% else %}CASE WHEN {{ "TRUE" if reading.is_plain(part) else present(reading, part) }} THEN MATCHABLE({{ part }}) END{% endif %}
    AS {{ part }}_class,
  {% endfor %}
FROM previous
{% for part in t.class_parts if lookup %}{{ join(lookup, part ~ "_places", [part ~ "_key"]) }}{% endfor %}
