{% from "fragments/classes.sql" import lookalikes %}
{% set ends = ["", "_squares"] %}
WITH
present AS (
  -- The pairs that have a row.
  SELECT {{ keys }} class_key, SUM_WHERE(1, TRUE) AS present_rows, SUM_WHERE(1, is_positive) AS support,
    SUM_WHERE(1, is_positive OR flagged) AS rows_involved,
    {% for end in ends %}{% set mass = "squared_weight" if end and t.weight else weight %}
      {% for name, condition in [("all", "TRUE"), ("tp", "is_positive AND flagged"), ("fp", "NOT is_positive AND flagged"), ("fn", "is_positive AND NOT flagged")] %}
        SUM_WHERE({{ mass }}, {{ condition }}) AS present_{{ name }}{{ end }},
      {% endfor %}
    {% endfor %}
  FROM vetted
  WHERE class_key IS NOT NULL
  GROUP BY ALL
),
known AS (SELECT class_key FROM present GROUP BY ALL),
tag_list AS (SELECT class_key FROM known UNION ALL SELECT NULL AS class_key),
grid AS (
  -- Every tag in every group. A row without a tag carries the totals of the items.
  SELECT *, class_key IS NULL AS is_first_copy, class_key IS NOT NULL AS is_shown,
    n AS all_items, {% for end in ends %}total{{ end }} AS all_weight{{ end }},{% endfor %}
  FROM item_totals CROSS JOIN tag_list
),
filled AS (
  SELECT *,
    {% for name in ["present_rows", "support", "rows_involved"] %}COALESCE(found.{{ name }}, 0) AS own_{{ name }},{% endfor %}
    {% for end in ends %}
      COALESCE(found.present_all{{ end }}, 0) AS own_weight{{ end }},
      {% for name in ["tp", "fp", "fn"] %}COALESCE(found.present_{{ name }}{{ end }}, 0) AS {{ name }}{{ end }},{% endfor %}
    {% endfor %}
  FROM grid AS own LEFT JOIN present AS found ON {{ keys.match("own", "found") }} AND SAME_KEY(own.class_key, found.class_key)
)
-- Each tag with its four counts. A pair without a row is a true negative.
SELECT *, all_items - own_present_rows AS absent_rows,
  {% if checked and not t.tags and kinds.get("tag") in ["text", "symbol", none] %}
    {{ lookalikes() }} + ONE_IF(TRIM(AS_TEXT(class_key)) = '') AS check_odd_tags,
  {% endif %}
  {% for end in ends %}
    ABS(all_weight{{ end }} - own_weight{{ end }}) AS absent_weight{{ end }},
    CASE WHEN is_shown AND own_rows_involved < all_items THEN ABS(all_weight{{ end }} - tp{{ end }} - fp{{ end }} - fn{{ end }}) ELSE 0.0 END AS tn{{ end }},
  {% endfor %}
FROM filled
