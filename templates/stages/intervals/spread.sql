{% from "fragments/values.sql" import estimate %}
{% from "fragments/intervals.sql" import size, squared %}
-- Each metric with its spread: a number of rows for a Wilson interval, else a variance.
-- A metric's entry in the catalog names its method.
SELECT *,
  {% for m in q.metrics if m.has_interval %}
    {% set name, method = q.column_of(m), m.entry.interval %}
    {{ estimate(q, m) }} AS {{ name }}_estimate,
    {% if m in q.influenced %}
      this_{{ name }}_spread
    {% elif method == "wilson" %}
      -- The formula is a share, whose denominator gives the number of rows.
      {{ size(q, t.answered + ("abstained",) if m.counts_abstentions else ["total"] if m.family == "classes" else counts_in_denominator(m)) }}
    {% elif method in ["delta", "log"] %}
      -- From the formula's slopes. A count's variance is its sum of squared weights.
      {% for cell in outcomes %}
        {{ "+" if not loop.first }} {{ squared(q, cell) }} * ({{ slope(m, cell) }}) * ({{ slope(m, cell) }})
      {% endfor %}
    {% elif method == "delong" %}
      {{ (m.entry.high - m.entry.low) ** 2 }} * ({{ formula(
        "intervals.delong_variance", mean="mean_placement",
        positive_size=size(q, ["tp", "fn"]), negative_size=size(q, ["fp", "tn"])) }})
    {% else %}
      {{ formula("intervals.mean_variance", mean=estimate(q, m), x_sum=name ~ "_x", x_squares=name ~ "_xx", squares="total_squares") }}
    {% endif %}
    AS {{ name }}_spread,
  {% endfor %}
FROM previous
