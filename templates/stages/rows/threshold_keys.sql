{% from "fragments/labels.sql" import as_number %}
-- The groups that have their own thresholds, in the form in which those name them.
SELECT *,
  {% for form in q.decision.by_group.forms %}
    {% set part = q.tuned_keys[loop.index0] %}
    {% if form == "time" %}UTC_CLOCK({{ part }})
    {% elif form == "number" %}{{ as_number(dialect, part, kinds[part]) }}
    {# Both spellings of a padded group are listed, and only one may match. #}
    {% elif kinds[part] == "symbol" %}EXACT_TEXT(AS_TEXT({{ part }}))
    {% else %}EXACT_TEXT({{ part }}){% endif %}
    AS key_{{ loop.index0 }},
  {% endfor %}
FROM previous
