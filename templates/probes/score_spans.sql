{% set by_side = q.decision and not t.many %}
WITH spans AS (
  SELECT {{ "ONE_IF(flagged) AS side," if by_side }}
    {% for extreme, sign in [("MIN", "-"), ("MAX", "")] %}
      {{ extreme }}({% if t.score %}score{% else %}{{ sign }}LARGEST({% for part in t.score_parts %}{{ sign }}{{ part }}_value,{% endfor %}){% endif %})
        AS {{ extreme | lower }}_score,
    {% endfor %}
  FROM previous
  WHERE {{ t.used }} {{ "AND NOT lacks_score" if t.ranks_missing }}
  GROUP BY ALL
)
-- The lowest and highest score of all rows, or under each decision.
SELECT min_score AS "low", max_score AS "high" FROM spans {{ "ORDER BY side" if by_side }}
