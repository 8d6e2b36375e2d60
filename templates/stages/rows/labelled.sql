-- Each prediction once, with its label if it has one.
SELECT *,
  {% for part in parts %}CASE WHEN theirs.copies = 1 THEN theirs.sm_{{ part }} END AS sm_{{ part }},{% endfor %}
  COALESCE(theirs.copies, 1) > 1 AS has_rival_labels
FROM {{ own }} AS own
LEFT JOIN single_labels AS theirs ON TRUE
  {% for key in keys %} AND SAME_KEY_ACROSS(own.{{ key }}, theirs.{{ key }}){% endfor %}
