-- The four counts at the last row of each score.
SELECT *,
  {% for name, units in [
    ("tp", "found"), ("fp", "flagged - found"),
    ("fn", "all_found - found"), ("tn", "(all_flagged - all_found) - (flagged - found)"),
  ] %}CAST({{ units }} AS DOUBLE) {% if t.weight %}/ {{ scale }}{% endif %} AS {{ name }},{% endfor %}
FROM previous AS own JOIN all_units AS totals ON {{ keys.match("own", "totals") }}
WHERE next_score IS NULL OR next_score <> score
