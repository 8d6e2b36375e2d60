{% from "fragments/numbers.sql" import finite %}
-- The weighted amounts of each row. They are NULL where one is missing.
SELECT *,
  {% for outcome in t.amounts %}
    CASE WHEN {{ finite("worth_" ~ outcome) }} THEN {{ weight }} * worth_{{ outcome }}_value END AS if_{{ outcome }},
  {% endfor %}
FROM previous
