{% set has_key = pair_keys | chained("AND", "{0} IS NOT NULL") %}
WITH
stacked AS (
  {% for stage, present in stages.items() %}
    {% set is_first = loop.first %}
    {{ "UNION ALL" if not is_first }}
    SELECT {{ keys }} {% for key in pair_keys %}{{ forms[key] }}({{ key }}) AS {{ key }},{% endfor %}
      {{ loop.index0 }} AS side,
      {% for name, blank in readings.items() %}{{ "own_" ~ name if name in present else blank }} AS own_{{ name }},{% endfor %}
      {{ "weight" if is_first else "CAST(NULL AS DOUBLE)" }} AS weight,
      {{ ("cluster_key" if is_first else "NULL") ~ " AS cluster_key" if t.cluster }}
    FROM {{ stage }}
  {% endfor %}
),
met AS (
  -- A window over the key does the work of a full join, which not every engine has.
  SELECT *,
    CASE WHEN {{ has_key }} THEN MIN(side) OVER by_key ELSE side END AS first_side,
    {% for side in sides %}{% set is_own = "side = " ~ loop.index0 %}
      CASE WHEN {{ has_key }} THEN SUM(CASE WHEN {{ is_own }} THEN 1 ELSE 0 END) OVER by_key ELSE 1 END AS {{ side }}_copies,
      {% for name in readings %}
        CASE WHEN {{ is_own }} THEN own_{{ name }}
          {% if side != sides[0] %}WHEN {{ has_key }} THEN MAX(CASE WHEN {{ is_own }} THEN own_{{ name }} END) OVER by_key{% endif %}
        END AS {{ side }}_{{ name }},
      {% endfor %}
    {% endfor %}
  FROM stacked
  WINDOW by_key AS (PARTITION BY {{ pair_keys | join(", ") }})
)
-- One row for each item that any model has.
SELECT *, 1 AS n_rows, weight * weight AS squared_weight, {{ sides | chained("AND", "{0}_copies <= 1") }} AS is_single
FROM met
WHERE side = first_side {% if t.weight %}AND (weight IS NULL OR weight <> 0){% endif %}
