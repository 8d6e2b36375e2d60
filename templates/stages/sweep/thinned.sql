-- The levels that are kept. All others merge into one, below every real score.
SELECT {{ keys }}
  CASE WHEN is_first_or_few OR is_last OR stretch > previous_stretch THEN score ELSE -1.7e308 END AS score,
  {% for name in outcomes + ("next_score", "stretch") + t.amount_sums %}
    MAX({{ name }}) AS {{ name }},
  {% endfor %}
  MAX(CASE WHEN is_first_or_few OR is_last THEN 1 ELSE 0 END) AS is_always_kept
FROM previous
GROUP BY ALL
