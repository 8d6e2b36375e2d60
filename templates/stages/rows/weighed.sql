-- Each row with its weight.
SELECT *,
  {% if t.weight %}
    weight_value AS weight,
    weight_value * weight_value AS squared_weight,
    weight_value > 0 AND weight_value < 1e308 AS has_weight,
    (weight_value < 0 OR weight_value >= 1e308) AND NOT COMPARED_NAN(weight_value) AS has_bad_weight
  {% else %}
    TRUE AS has_weight, FALSE AS has_bad_weight
  {% endif %}
FROM previous
-- A row of weight 0 is absent.
{% if t.weight and not keeps_weightless %}WHERE weight_value IS NULL OR weight_value <> 0{% endif %}
