{% from "fragments/best.sql" import is_best %}
{% set goal = q.metrics[0] %}
{# The most that a metric, or with "-" its negative, can be inside a block. TP and FP lie between those at the
   two edges, so a metric that moves one way with each is extreme at a corner. An undefined one proves nothing. #}
{% macro most(m, sign) %}
  {% if m.needs_amounts %}
    {% set edge = formula(m, flagged_unknown="0", spared_unknown="0") %}
    CASE WHEN all_flagged_unknown + all_spared_unknown > 0 THEN 1e308
      ELSE {{ "gains - (%s)" % edge if sign else edge ~ " - all_flagged_worth + all_spared_worth + gains" }}
    END
  {% else %}
    LARGEST({% for tp, fn in [("tp", "fn"), ("tp - positives", "fn + positives")] %}
      {% for fp, tn in [("fp", "tn"), ("fp - negatives", "tn + negatives")] %}
        COALESCE({{ sign }}({{ formula(m, tp=tp, fp=fp, fn=fn, tn=tn) }}), 1e308),
      {% endfor %}
    {% endfor %})
  {% endif %}
{% endmacro %}
WITH bounded AS (
  -- No threshold inside a block has more merit than this.
  SELECT *, {{ most(goal, "-" * (goal.entry.better == "lower")) }} AS most_merit FROM previous
)
-- A block is opened if a threshold inside it may beat the best edge, or equal it higher up.
SELECT *,
  score < top_score
  {% for c in q.constraints %}{% set sign = "-" * (not c.is_floor) %}AND {{ sign }}({{ most(c.metric, sign) }}) {{ c.test(1e-10) }} {% endfor %}
  AND (best IS NULL OR most_merit > best OR (threshold >= chosen AND {{ is_best("most_merit + 1e-10 * ABS(best)") }}))
  AS is_opened
FROM bounded
