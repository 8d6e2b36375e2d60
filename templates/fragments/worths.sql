{# The weighted worth of a row, if it has this outcome. #}
{% macro worth(t, weight, outcome) %}
  {% if outcome in t.amounts %}if_{{ outcome }}{% else %}{{ weight }} * {{ dict(t.values).get(outcome, 0.0) }}{% endif %}
{% endmacro %}

{# What flagging a row adds to its worth, or else 0. The outcomes are those of one class. #}
{% macro gain(t, weight, flagged, spared) %}
  {% set change = "(%s - %s)" % (worth(t, weight, flagged), worth(t, weight, spared)) %}
  {# DuckDB computes this sooner than GREATEST. #}
  ({{ change }} + ABS({{ change }})) * 0.5
{% endmacro %}
