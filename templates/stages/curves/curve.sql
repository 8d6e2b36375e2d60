{% macro from_top(level) %}
  {# DuckDB slides a window over integers three times as fast. #}
  {% if counts_rows and dialect.has_plans and not level.endswith("_worth") %}CAST(SUM(CAST({{ level }} AS BIGINT)) OVER from_top AS DOUBLE)
  {% else %}SUM({{ level }}) OVER from_top{% endif %}
{% endmacro %}
-- The four counts when everything from this {{ order }} up is flagged.
SELECT *,
  {% set by_ends = sizes and t.amounts %}
  {% if by_ends %}
    -- It matters only whether any amount is missing, which takes no running sum.
    ONE_IF(score <= COALESCE(top_unknown, -1.79e308)) AS flagged_unknown, ONE_IF(score > COALESCE(low_unknown, 1.79e308)) AS spared_unknown,
  {% endif %}
  {% for level, above, below in running if not (by_ends and level.endswith("_unknown")) %}
    {% if above %}{{ from_top(level) }} AS {{ above }},{% endif %}
    {% set is_class = level in ["positives", "negatives"] %}
    {% if below and is_class and sums_upwards and t.has_whole_counts %}
      SUM({{ level }}) OVER from_bottom - {{ level }} AS {{ below }},
    {% elif below and (sums_upwards or not is_class) %}
      COALESCE(SUM({{ level }}) OVER beneath, 0) AS {{ below }},
    {% elif below %}
      {% if sizes %}lookup.all_{{ level }}{% else %}SUM({{ level }}) OVER whole{% endif %} - {{ from_top(level) }} AS {{ below }},
    {% endif %}
  {% endfor %}
  LEAD({{ top }}) OVER ({{ keys.partition }} ORDER BY {{ order }} DESC) AS next_score,
  {{ "lookup.level_count" if sizes else "COUNT(CASE WHEN score > -1e308 THEN 1 END) OVER whole" }} AS level_count,
FROM {{ levels }} AS own {% if sizes %}JOIN sizes AS lookup ON {{ keys.match("own", "lookup") }}{% endif %}
WINDOW
  whole AS ({{ keys.partition }}),
  from_top AS ({{ keys.partition }} ORDER BY {{ order }} DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW),
  from_bottom AS ({{ keys.partition }} ORDER BY {{ order }} ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW),
  beneath AS ({{ keys.partition }} ORDER BY {{ order }}
    {# One sort serves both directions on DuckDB. Other engines would sum such a frame anew for each row. #}
    {% if sizes %}DESC ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING{% else %}ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING{% endif %})
