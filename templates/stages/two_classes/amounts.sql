{% from "fragments/numbers.sql" import probability, probability_bin %}
{% from "fragments/worths.sql" import gain, worth %}
{% set p = probability(t) %}
-- What each row adds to the losses, and its weighted worth under either decision.
SELECT *,
  -- The probability given to the true class, and the rest.
  CASE WHEN {{ p }} BETWEEN 0 AND 1 THEN CASE WHEN is_positive THEN {{ p }} ELSE 1 - {{ p }} END END AS hit,
  CASE WHEN {{ p }} BETWEEN 0 AND 1 THEN CASE WHEN is_positive THEN 1 - {{ p }} ELSE {{ p }} END END AS miss,
  CASE WHEN is_positive THEN score ELSE 0 - score END AS margin,
  {% for m in q.family("probabilities") if m.bins %}
    {{ probability_bin(p, m.bins) }} AS {{ q.column_of(m) }}_bin,
    {{ formula(m, outcome="CASE WHEN is_positive THEN 1.0 ELSE 0.0 END", probability="UNLESS_TINY(%s)" % p) }} AS {{ q.column_of(m) }}_gap,
  {% endfor %}
  {% if t.amounts %}
    {% for side, positive, negative in [("flagged", "tp", "fp"), ("spared", "fn", "tn")] %}
      CASE WHEN is_positive THEN {{ worth(t, weight, positive) }} WHEN NOT is_positive THEN {{ worth(t, weight, negative) }} END AS if_{{ side }},
    {% endfor %}
    {# Only tallies need a gain. Where the amounts vary, they have summed it already. #}
    CASE
      {% for flagged, spared in [("tp", "fn"), ("fp", "tn")] %}
        WHEN {{ "NOT" if loop.last }} is_positive THEN
        {% if flagged in t.amounts or spared in t.amounts %}{{ flagged }}_gain{% else %}{{ gain(t, weight, flagged, spared) }}{% endif %}
      {% endfor %}
    END AS gain,
  {% endif %}
FROM previous
