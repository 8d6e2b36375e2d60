{% from "fragments/best.sql" import is_best %}
{% set goal = q.metrics[0] %}
{# Inside a block, TP and FP lie between those at its two edges, so a metric that moves one way with
   each is extreme at one of four corners. A corner that is undefined proves nothing. #}
{% macro at_some_corner(m, test) %}
  {% if m.needs_amounts %}
    {% set edge = formula(m, flagged_unknown="0", spared_unknown="0") %}
    (all_flagged_unknown + all_spared_unknown > 0
      OR {{ test | replace("value", "(" ~ edge ~ " - all_flagged_worth + all_spared_worth + gains)") }}
      OR {{ test | replace("value", "(" ~ edge ~ " - gains)") }})
  {% else %}
    ({% for tp, fn in [("tp", "fn"), ("tp - positives", "fn + positives")] %}
      {{ "OR" if not loop.first }}
      {% for fp, tn in [("fp", "tn"), ("fp - negatives", "tn + negatives")] %}
        {{ "OR" if not loop.first }}
        CASE WHEN NOT ({{ test | replace("value", "(" ~ formula(m, tp=tp, fp=fp, fn=fn, tn=tn) ~ ")") }}) THEN 0 ELSE 1 END = 1
      {% endfor %}
    {% endfor %})
  {% endif %}
{% endmacro %}
{% set merit = "-value" if goal.entry.better == "lower" else "value" %}
-- A block is opened if a threshold inside it may beat the best edge, or equal it higher up.
SELECT *,
  score < top_score
  {% for c in q.constraints %}AND {{ at_some_corner(c.metric, "value " ~ c.test(1e-10)) }}{% endfor %}
  AND (
    best IS NULL
    OR (threshold >= chosen AND {{ at_some_corner(goal, is_best(merit ~ " + 1e-10 * ABS(best)")) }})
    OR {{ at_some_corner(goal, merit ~ " > best") }}
  ) AS is_opened
FROM previous
