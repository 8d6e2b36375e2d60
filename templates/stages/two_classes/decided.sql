{% if not t.label %}-- Without labels, every row passes for a negative. NULL marks a row that is skipped.
{% elif t.negative %}-- The class of each row. It is NULL for a row that is skipped.
{% elif t.positive %}-- Every label but the positive one is a negative. NULL marks a row that is skipped.
{% else %}-- The positive label is 1, true or yes. NULL marks a row that is skipped.
{% endif %}
SELECT *,
  {% set counts %}
    is_complete {% if reading.can_be_unknown("label") %}AND label_is_known{% endif %}
    {% if t.prediction %}AND prediction_is_known{% endif %} {{ "AND NOT abstains" if t.abstain }}
  {% endset %}
  {# The first form is the quicker on DuckDB, and nobody reads the text of a call. #}
  {% if checked and dialect.has_plans %}({{ counts }} OR NULL) = (label_is_positive)
  {% else %}CASE WHEN {{ counts }} THEN label_is_positive END{% endif %}
  AS is_positive,
  {{ counts }} {{ "AND label_is_known" if not reading.can_be_unknown("label") }} AS is_used,
  {% if t.abstain %}CASE WHEN abstains AND is_complete AND label_is_known THEN 1 ELSE 0 END = 1 AS is_abstained,{% endif %}
  {% if q.decision and q.decision.threshold is none %}prediction_is_positive AS flagged,{% endif %}
FROM previous
