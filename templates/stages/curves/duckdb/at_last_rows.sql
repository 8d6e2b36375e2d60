-- The four counts at the last row of each score.
SELECT *,
  {% if not t.weight %}
    CAST(found AS DOUBLE) AS tp, CAST(flagged - found AS DOUBLE) AS fp,
    lookup.positives - found AS fn, lookup.negatives - (flagged - found) AS tn
  {% endif %}
FROM previous AS own JOIN {{ totals }} AS lookup ON {{ keys.match("own", "lookup") }}
WHERE next_score IS NULL OR next_score <> score
