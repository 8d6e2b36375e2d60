{# Measures that ride along in a call, so that one scan both answers and vets. Each has its message
   in sqlmetrics/_inputs/data_checks.py. #}
SUM_WHERE(n_rows, {{ used }}) AS check_used,
SUM_WHERE(n_rows, NOT ({{ used }}) {{ "AND NOT is_abstained" if t.abstain }}) AS check_skipped,
{# In a call a bad weight is odd too, which saves each tally a key. #}
{% set bad_number = "(is_odd AND NOT is_complete)" if t.score_parts or t.weight else "FALSE" %}
{% if q.expected_range %}SUM_WHERE(n_rows, is_odd AND {{ used }}) AS check_outside,{% endif %}
{% if t.score_parts and t.missing_score == "error" %}SUM_WHERE(n_rows, lacks_score) AS check_no_score,{% endif %}
{% if q.decision and q.decision.varies %}SUM_WHERE(n_rows, lacks_threshold) AS check_no_threshold,{% endif %}
{% if t.abstain %}SUM_WHERE(n_rows, is_abstained) AS check_abstained,{% endif %}
{% if t.class_list or (t.score and kinds.score == "nested") %}MAX(wrong_length) AS check_wrong_length,{% endif %}
{% if t.multiclass and t.prediction and t.label and not t.band and kinds.prediction in ["text", "symbol", none] %}
  {% for part in t.class_parts %}
    MIN(CASE WHEN LOWER(AS_TEXT({{ part }})) IN ({% if t.abstain %}LOWER({{ t.abstain.text }}){% else %}'unsure', 'uncertain', 'abstain', 'undecided'{% endif %}) THEN AS_TEXT({{ part }}) END) AS check_unsure_{{ part }},
  {% endfor %}
{% endif %}
{% if t.labels and t.fills_labels %}SUM_WHERE(n_rows, has_label) AS check_matched,{% endif %}
{% if t.waits_for_labels %}SUM_WHERE(n_rows, is_young) AS check_young,{% endif %}
{% include "fragments/" ~ t.checks ~ ".sql" %}
