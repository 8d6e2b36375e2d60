{% set used = "is_positive IS NOT NULL" %}
{# DuckDB computes the same aggregate only once, so a count that is what others leave over is free. #}
{% set left_over = {
  "negatives": [used, "is_positive"],
  "fn": ["is_positive", "is_positive AND flagged"],
  "tn": [used, "is_positive", "NOT is_positive AND flagged"],
  "unflagged": [used, "is_positive AND flagged", "NOT is_positive AND flagged"],
} if checked and dialect.has_plans and not t.weight else {} %}
{% macro total(name, condition) %}
  {% for part in left_over.get(name, [condition]) %}{{ "-" if not loop.first }} SUM_WHERE({{ weight }}, {{ part }}) {% endfor %}
{% endmacro %}
{# At the usual threshold, such a count also shows that some score is low. #}
{% set unflagged = total("unflagged", none) if left_over and not own and q.decision and q.decision.fixed == 0.5 and not (t.strict or t.ranks_missing) %}
-- {{ about }}
-- These are the measures of two classes. Later stages take those that they need.
SELECT {{ keys }}
  SUM_WHERE(n_rows, {{ used }}) AS n,
  SUM_WHERE(n_rows, is_positive IS NULL {{ "AND NOT is_abstained" if t.abstain }}) AS n_skipped,
  {% include "fragments/abstentions.sql" %}
  SUM_WHERE({{ weight }}, is_positive) AS positives,
  {{ total("negatives", "NOT is_positive") }} AS negatives,
  -- The outcomes of the model's own decisions.
  {% for name, condition in [
    ("tp", "is_positive AND flagged"), ("fp", "NOT is_positive AND flagged"),
    ("fn", "is_positive AND NOT flagged"), ("tn", "NOT is_positive AND NOT flagged"),
  ] if q.decision %}
    {{ total(name, condition) }} AS {{ own }}{{ name }},
    {% if t.weight %}
      SUM_WHERE(n_rows, {{ condition }}) AS n_{{ name }},
      SUM_WHERE(squared_weight, {{ condition }}) AS {{ name }}_squares,
    {% endif %}
  {% endfor %}
  {% for side, decision in [("flagged", "flagged"), ("spared", "NOT flagged")] if t.amounts %}
    -- A skipped row has no worth and no gain.
    SUM_WHERE(if_{{ side }}, {{ decision }}) AS {{ own }}{{ side }}_worth,
    SUM_WHERE(n_rows, {{ used }} AND {{ decision }} AND if_{{ side }} IS NULL) AS {{ own }}{{ side }}_unknown,
    -- The same if all rows were decided so.
    SUM_WHERE(if_{{ side }}, TRUE) AS all_{{ side }}_worth,
    SUM_WHERE(n_rows, {{ used }} AND if_{{ side }} IS NULL) AS all_{{ side }}_unknown,
  {% endfor %}
  {% if t.amounts %}SUM_WHERE(gain, TRUE) AS gains,{% endif %}
  {% if t.missing_score == "highest" %}SUM_WHERE(n_rows, {{ used }} AND lacks_score) AS always_flagged,{% endif %}
  {% if "block" in keys %}MIN(low_score) AS score, MAX(top_score) AS top_score,{% endif %}
  SUM_WHERE(probability, {{ used }}) AS probabilities,
  {% if q.needing_probabilities or q.family("probabilities") %}{% include "fragments/losses.sql" %}{% endif %}
  -- The classes' names in the data.
  {% for part in t.class_parts if names %}{% for side in ["negative", "positive"] %}
    MIN(CASE WHEN {{ part }}_is_known AND {{ "NOT" if side == "negative" }} {{ part }}_is_positive
      THEN {{ "AS_TEXT(" ~ part ~ ")" if names == "text" else part ~ "_key" }}
    END) AS {{ part }}_{{ side }},
  {% endfor %}{% endfor %}
  {% if checked and t.checks %}{% include "fragments/checks.sql" %}{% endif %}
  {% if checked and are_few %}MAX(score) AS check_highest_score,{% endif %}
FROM previous
GROUP BY ALL
