-- The finalists, and flagging nothing.
SELECT *, i = 0 AS is_first_copy,
  -- Rows that are always flagged leave no way to flag nothing.
  (i = 0 AND merit IS NOT NULL) OR (i = 1 {{ "AND whole_always_flagged = 0" if t.missing_score == "highest" }}) AS is_threshold,
  {% for name, nothing in [
    ("threshold", 1e308), ("tp", 0.0), ("fp", 0.0), ("fn", "tp + fn"), ("tn", "fp + tn"),
    ("flagged_worth", 0.0), ("flagged_unknown", 0.0),
    ("spared_worth", "whole_all_spared_worth"), ("spared_unknown", "whole_all_spared_unknown"),
  ] if name in ("threshold",) + outcomes + t.amount_sums %}
    CASE WHEN i = 1 THEN {{ nothing }} ELSE {{ name }} END AS {{ name }},
  {% endfor %}
FROM previous CROSS JOIN NUMBERS(2) AS twice
