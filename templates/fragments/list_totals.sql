{# The measures of a ranked list that take all of its rows. #}
SUM_WHERE(n_rows, grade IS NOT NULL) AS n_items, SUM_WHERE(n_rows, place_score > -1.6e308) AS n_listed,
{% if t.weight %}MIN(CASE WHEN has_weight OR weight = 0 THEN weight END) AS weight, MAX(CASE WHEN has_weight THEN weight END) AS top_weight,{% endif %}
{% if t.cluster %}MIN(EXACT_TEXT(cluster_key)) AS cluster_key,{% endif %}
SUM_WHERE(n_rows, grade IS NULL {{ "AND (weight IS NULL OR weight <> 0)" if t.weight }}) AS n_skipped,
