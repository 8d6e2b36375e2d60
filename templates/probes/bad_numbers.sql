{% from "fragments/numbers.sql" import odd %}
{% set parts = t.score_parts + ["weight"] * (t.weight is not none) %}
{% macro is_bad(part) %}{{ "has_bad_weight" if part == "weight" else odd(part) }}{% endmacro %}
{% set is_derived = t.tags or t.class_list or t.score_slot is not none %}
WITH
spelled AS (
  SELECT CASE {% for part in parts %}WHEN {{ is_bad(part) }} THEN {{ loop.index0 }} {% endfor %}END AS place,
    CASE {% for part in parts %}
      WHEN {{ is_bad(part) }} THEN AS_TEXT({{ part ~ "_value" if part != "weight" and is_derived else "sm_" ~ part }})
    {% endfor %}END AS spelling
  FROM previous
),
found AS (SELECT place, spelling, COUNT(*) AS n FROM spelled WHERE place >= 0 GROUP BY ALL)
-- The most frequent values that are no usable number, with the place of their column among the scores and the weight.
SELECT CAST(place AS BIGINT) AS "place", spelling AS "spelling" FROM found ORDER BY place, n DESC, spelling LIMIT 6
