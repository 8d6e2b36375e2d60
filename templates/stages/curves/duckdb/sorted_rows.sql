-- All rows in order, from one sort and no hash table.
SELECT *,
  {% if t.weight %}
    {# A difference from the total would leave a rounding error where a count must be exactly 0. #}
    {% for side, above, below in [("is_positive", "tp", "fn"), ("NOT is_positive", "fp", "tn")] %}
      SUM(CASE WHEN {{ side }} THEN weight ELSE 0.0 END) OVER from_top AS {{ above }},
      COALESCE(SUM(CASE WHEN {{ side }} THEN weight ELSE 0.0 END) OVER beneath, 0) AS {{ below }},
    {% endfor %}
  {% else %}
    COUNT(NULLIF(is_positive, FALSE)) OVER from_top AS found,
    ROW_NUMBER() OVER from_top AS flagged,
  {% endif %}
  LEAD(score) OVER from_top AS next_score
FROM previous
WHERE is_positive IS NOT NULL
WINDOW
  from_top AS ({{ keys.partition }} ORDER BY score DESC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW),
  beneath AS ({{ keys.partition }} ORDER BY score DESC ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING)
