{% from "fragments/worths.sql" import gain %}
{% set in_blocks = in_blocks is defined and in_blocks %}
-- How many rows there are of each kind.
SELECT *,
  CAST(COUNT(*) AS DOUBLE) AS n_rows,
  {% for name in ["weight", "squared_weight", "probability"] %}SUM({{ name }}) AS {{ name }},{% endfor %}
  {% if t.amounts %}
    -- Rows that lack an amount stay apart, so that their sum is NULL.
    {% for outcome in t.amounts %}SUM(if_{{ outcome }}) AS if_{{ outcome }}, if_{{ outcome }} IS NULL AS lacks_{{ outcome }},{% endfor %}
    {% for flagged, spared in [("tp", "fn"), ("fp", "tn")] %}SUM({{ gain(t, weight, flagged, spared) }}) AS {{ flagged }}_gain,{% endfor %}
  {% endif %}
  {% if in_blocks and checked and dialect.has_plans and not t.weight %}
    -- Each key slows DuckDB down, and a block's ends tell as much. Its missing scores share a block only
    -- with infinite ones, which sort below NaN and make the call fail.
    {% if not ((q.decision and q.decision.varies) or t.ranks_missing) %}
      ABS(MIN(low_score)) < 1e308 AND ABS(MAX(top_score)) < 1e308 AS is_complete,
    {% endif %}
    {% if not q.expected_range %}
      (ABS(MIN(low_score)) >= 1e308 OR ABS(MAX(top_score)) >= 1e308) AND NOT NOT_A_NUMBER(MIN(low_score)) AS is_odd,
    {% endif %}
  {% endif %}
  {% if in_blocks and checked and dialect.has_plans and q.decision and (q.decision.fixed, t.strict, t.score_range[0]) == (0.5, false, 0) %}
    -- One key less again: no block has scores on both sides of the usual threshold.
    MIN(low_score) >= 0.5 AS flagged,
  {% endif %}
  {# An engine computes the same aggregate only once. #}
  MIN({{ "low_score" if in_blocks and not t.ranks_missing else "lowest_score" }}) AS lowest_score,
  MIN(low_score) AS low_score, MAX(top_score) AS top_score
FROM previous
GROUP BY ALL
