{% macro missing(part) %}({{ part }}_value IS NULL OR NOT_A_NUMBER({{ part }}_value)){% endmacro %}

{# Some engines order NaN above every number; on all of them it fails this test. #}
{% macro finite(part) %}ABS({{ part }}_value) < 1e308{% endmacro %}

{# Infinite, or outside the range in which it is expected. #}
{% macro odd(part, range=none) %}
  ({% if range %}({{ part }}_value < {{ range[0] }} OR {{ part }}_value > {{ range[1] }})
  {% else %}ABS({{ part }}_value) >= 1e308{% endif %} AND NOT COMPARED_NAN({{ part }}_value))
{% endmacro %}

{# DuckDB's time to plan an OR of ANDs grows with the square of its length. #}
{% macro any_odd(parts, dialect, range=none) %}
  {% if parts | length > 50 and dialect.has_plans %}CASE {% for part in parts %}WHEN {{ odd(part, range) }} THEN TRUE {% endfor %}ELSE FALSE END
  {% else %}({{ parts | chained("OR", odd("{0}", range)) or "FALSE" }}){% endif %}
{% endmacro %}

{# A missing score that counts as lowest or highest is the probability 0 or 1. #}
{% macro probability(t) %}
  {% if t.missing_score == "lowest" %}CASE WHEN score < -1e308 THEN 0.0 ELSE score END
  {% elif t.missing_score == "highest" %}CASE WHEN score > 1e308 THEN 1.0 ELSE score END
  {% else %}score{% endif %}
{% endmacro %}

{# Which of equal bins, counted from 0, holds a probability; -1 for another score. #}
{% macro probability_bin(p, bins) %}
  {% set nearest = "NEAREST_WHOLE(" ~ p ~ " * " ~ bins * 1.0 ~ ")" %}
  CASE
    WHEN {{ p }} > 0 AND {{ p }} <= 1 THEN {{ nearest }} - 1 + ONE_IF({{ p }} > CAST({{ nearest }} AS DOUBLE) / {{ bins * 1.0 }})
    WHEN {{ p }} = 0 THEN 0
    ELSE -1
  END
{% endmacro %}
