-- What the whole group holds.
SELECT *,
  {% for name in ["all_spared_worth", "all_spared_unknown", "always_flagged"] %}
    SUM({{ name }}) OVER ({{ keys.partition }}) AS whole_{{ name }},
  {% endfor %}
FROM previous
