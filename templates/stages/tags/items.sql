{% from "fragments/tags.sql" import of_item %}
{% set used = t.used %}
{% set tag = "class_key" if kinds.get("tag") in ["integer", "boolean"] else "EXACT_TEXT(class_key)" %}
{% set has_bits = t.tag and "BITS_SET" in dialect.functions %}
WITH
{% if has_bits %}{% include "fragments/repeats_in_bits.sql" %}{% endif %}
tallied AS (
  -- The tags of each item.
  SELECT {{ keys }} item_key,
    {% for name, condition in [("tp", "is_positive AND flagged"), ("fp", "NOT is_positive AND flagged"), ("fn", "is_positive AND NOT flagged")] %}
      SUM_WHERE(1, {{ condition }}) AS {{ name }},
    {% endfor %}
    {% if t.tag %}
      -- A row without a tag only says that its item exists.
      COUNT_WHERE(CASE WHEN class_key IS NULL THEN ONE_IF(label_is_positive OR flagged) ELSE ONE_IF(is_positive IS NULL) END = 1) AS unusable,
      {% if not has_bits %}COUNT(class_key) - COUNT(DISTINCT {{ tag }}) AS repeats,{% endif %}
    {% else %}
      COUNT_WHERE(is_positive IS NULL) AS unusable, 0 AS repeats,
    {% endif %}
    {% if t.weight %}MIN(weight) AS weight, MAX(weight) AS top_weight, COUNT_WHERE(NOT COALESCE(ONE_IF(has_weight), 0) = 1) AS unweighed,{% endif %}
    {% if t.cluster %}MIN(EXACT_TEXT(cluster_key)) AS cluster_key,{% endif %}
    {% if checked and t.multilabel %}
      SUM_WHERE(1, AS_TEXT(class_key) NOT IN ('0', '1', '0.0', '1.0', 'false', 'true')) AS check_named_tags,
    {% endif %}
    {% if checked %}{% include "fragments/checks.sql" %}{% endif %}
  FROM {{ pairs }}
  GROUP BY ALL
),
{% if has_bits %}
  with_repeats AS (
    SELECT *, COALESCE(found.extra_rows, 0) AS repeats
    FROM tallied AS own LEFT JOIN repeated AS found ON {{ keys.match("own", "found") }} AND SAME_KEY(own.item_key, found.item_key)
  ),
{% endif %}
judged AS (
  SELECT *,
    CASE WHEN unusable = 0 AND repeats = 0 AND item_key IS NOT NULL {{ "AND unweighed = 0 AND weight = top_weight" if t.weight }} THEN 1 ELSE 0 END AS is_counted
  FROM {{ "with_repeats" if has_bits else "tallied" }}
)
-- An item counts only whole: with all of its tags, each once, and with one weight.
SELECT *, 1 AS n_rows, CASE WHEN is_counted = 1 THEN 1 END = 1 AS is_positive,
  {% if t.weight %}weight * weight AS squared_weight,{% endif %}
  {% for m in q.family("tags") %}{{ of_item(q, m) }} AS {{ q.column_of(m) }}_row,{% endfor %}
FROM judged
