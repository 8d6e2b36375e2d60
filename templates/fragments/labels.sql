{# A label or a group's value as a number, with true as 1; NULL if it spells none. #}
{% macro as_number(dialect, column, kind) %}
  {% if kind in ["integer", "double"] %}{{ column }}
  {% elif kind == "boolean" %}ONE_OR_ZERO({{ column }})
  {% elif kind == "number" %}NUMBER_OR_NULL({{ column }})
  {% else %}
    {% set asks_type = kind is none and "HOLDS_WHOLES" in dialect.functions %}
    {% if asks_type %}CASE WHEN HOLDS_WHOLES({{ column }}) THEN FROM_WHOLE({{ column }}) ELSE{% endif %}
    COALESCE(
      NUMBER_OR_NULL({{ column }}),
      {% for number, words in truth_words.items() | groupby(1) %}
        CASE WHEN LOWER(TRIM(AS_TEXT({{ column }}))) IN ('{{ words | join("', '", 0) }}') THEN {{ number }} END,
      {% endfor %}
    )
    {% if asks_type %}END{% endif %}
  {% endif %}
{% endmacro %}

{# Neither NULL nor NaN. #}
{% macro present(reading, part) %}
  {% if reading.is_plain(part) %}{{ part }} IS NOT NULL
  {% else %}({{ part }} IS NOT NULL AND ({{ part }}_key IS NULL OR NOT NOT_A_NUMBER({{ part }}_key))){% endif %}
{% endmacro %}
