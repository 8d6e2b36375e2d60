{% from "fragments/labels.sql" import as_number %}
{% set column, named = q.keys[-1], q.reference %}
-- Whether each value of the column is the reference{{ ": the most frequent one" if named is none }}.
SELECT *,
  CASE WHEN
    {% if named is none %}RANK() OVER ({{ keys.partition }} ORDER BY ONE_IF({{ column }} IS NULL), {{ size }} DESC, SORT_KEY({{ column }})) = 1
    {% elif q.form == "time" %}UTC_CLOCK({{ column }}) = CLOCK_AT('{{ named }}')
    {% elif q.form == "number" %}{{ as_number(dialect, column, kinds[column]) }} = {{ named }}
    {% else %}EXACT_TEXT({{ column }}) = {{ text(named) }}
      {% if q.number is not none and kinds[column] not in ["text", "symbol"] %}OR {{ as_number(dialect, column, kinds[column]) }} = {{ q.number }}{% endif %}
    {% endif %}
  THEN 1 ELSE 0 END AS is_reference
FROM previous
