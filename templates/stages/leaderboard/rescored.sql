{% from "fragments/numbers.sql" import finite %}
-- The models differ only in their scores, so the rest of a row is read once.
SELECT *,
  {% for side, own in sides.items() %}
    {{ side }}_value AS {{ side }}_score, {{ side }}_value {{ t.passes }} {{ own.decision.fixed }} AS {{ side }}_flagged,
  {% endfor %}
  -- 0 if all scores are as expected, 1 if some are out of range, 2 if one is missing.
  CASE
    {% if is_bounded %}WHEN {{ sides | chained("AND", "{0}_value BETWEEN 0 AND 1") }} THEN 0{% endif %}
    WHEN {{ sides | chained("AND", finite("{0}")) }} THEN {{ is_bounded | int }}
    ELSE 2
  END AS fault
FROM previous
