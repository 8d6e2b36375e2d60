{% from "fragments/lookups.sql" import found, join %}
{% set given = q.decision.by_group %}
{% set forms = given.forms %}
-- Each row with the threshold of its group, or NULL where the group has none.
{% if lookup %}
  SELECT *, {{ found("sm_tuned") }} AS threshold_value
  FROM previous {{ join(lookup, "sm_tuned", given.key_names) }}
{% else %}
  SELECT *,
    CASE
      {% for values, threshold in by_key.items() %}
        WHEN {% for value in values %}
          {{ "AND" if not loop.first }} key_{{ loop.index0 }}
          {% if value is none %}IS NULL
          {% elif forms[loop.index0] == "time" %}= CLOCK_AT('{{ value }}')
          {% else %}= {{ value if forms[loop.index0] == "number" else text(value) }}{% endif %}
        {% endfor %}
        THEN {{ threshold }}
      {% endfor %}
    END AS threshold_value
  FROM previous
{% endif %}
