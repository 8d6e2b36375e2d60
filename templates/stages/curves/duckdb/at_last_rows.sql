-- The four counts at the last row of each score.
SELECT *, CAST(found AS DOUBLE) AS tp, CAST(flagged - found AS DOUBLE) AS fp,
  totals.positives - found AS fn, totals.negatives - (flagged - found) AS tn
FROM previous AS own JOIN {{ totals }} AS totals ON {{ keys.match("own", "totals") }}
WHERE next_score IS NULL OR next_score <> score
