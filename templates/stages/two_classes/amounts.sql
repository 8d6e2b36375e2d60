{% from "fragments/numbers.sql" import finite, probability, probability_bin %}
{% set p = probability(t) %}
{% set weighed = weight ~ " * " %}
-- What each row adds to the losses, and its weighted worth under either decision.
SELECT *,
  -- The probability given to the true class, and the rest.
  CASE WHEN {{ p }} BETWEEN 0 AND 1 THEN CASE WHEN is_positive THEN {{ p }} ELSE 1 - {{ p }} END END AS hit,
  CASE WHEN {{ p }} BETWEEN 0 AND 1 THEN CASE WHEN is_positive THEN 1 - {{ p }} ELSE {{ p }} END END AS miss,
  CASE WHEN is_positive THEN score ELSE 0 - score END AS margin,
  {% for m in q.family("probabilities") if m.bins %}
    {{ probability_bin(p, m.bins) }} AS {{ q.column_of(m) }}_bin,
    {{ formula(m, outcome="CASE WHEN is_positive THEN 1.0 ELSE 0.0 END", probability=p) }} AS {{ q.column_of(m) }}_gap,
  {% endfor %}
  -- NULL where an amount is missing.
  {% for side, pair in [("flagged", ["tp", "fp"]), ("spared", ["fn", "tn"])] if t.amounts %}
    CASE
      {% for outcome in pair %}
        WHEN {{ "NOT" if loop.last }} is_positive THEN
        {% if outcome in t.amounts %}CASE WHEN {{ finite("worth_" ~ outcome) }} THEN {{ weighed }}worth_{{ outcome }}_value END
        {% else %}{{ weighed }}{{ dict(t.values).get(outcome, 0.0) }}{% endif %}
      {% endfor %}
    END AS if_{{ side }},
  {% endfor %}
FROM previous
