{% from "fragments/influence.sql" import same_class %}
{% set first = sides[0] ~ "_class" %}
WITH agreed AS (
  -- A row counts if every model has judged it, and they agree on its class.
  SELECT *,
    CASE WHEN {{ "is_single" if sides[1:] else "TRUE" }}
      {% for side in sides[1:] %} AND {{ same_class(t, first, side ~ "_class") }}{% endfor %}
      THEN {{ first }}
    END AS truth,
    FALSE {% for side in sides[1:] %} OR NOT ({{ same_class(t, first, side ~ "_class") }}){% endfor %} AS is_disputed,
  FROM previous
)
SELECT *, truth = 1 AS is_positive,
  {% if sides[1:] %}
    n_rows * ONE_IF(truth IS NULL) AS check_unpaired,
    {% if q.on %}ONE_IF(NOT is_single) AS check_repeated,{% endif %}
    {% if q.rescored | length < sides[1:] | length %}n_rows * ONE_IF(is_disputed) AS check_disputed,{% endif %}
    {% if q.suspects %}ONE_IF({{ q.suspects | chained("OR", "{0}_is_suspect") }}) AS check_suspects,{% endif %}
  {% endif %}
FROM agreed
