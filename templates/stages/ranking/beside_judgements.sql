{% macro own(key, place) %}{{ forms[place] }}({{ key }}){% endmacro %}
{% if q.counts_unanswered %}
  WITH
  asked AS (
    SELECT {% for key in keys %}{{ own(key, loop.index0) }} AS {{ key }},{% endfor %} n_items FROM {{ lists }}
    UNION ALL
    SELECT {% for key in keys %}judged_{{ loop.index0 }} AS {{ key }},{% endfor %} 1.0 AS n_items FROM previous
  ),
  -- A query that was judged but never scored has found nothing.
  queries AS (SELECT {{ keys }} MAX(n_items) AS n_items FROM asked GROUP BY ALL),
  answered AS (
    SELECT *, {% for m in q.metrics %}COALESCE(found.{{ q.column_of(m) }}_raw, 0) AS {{ q.column_of(m) }}_raw,{% endfor %}
      COALESCE(found.n_listed, 0) AS n_listed, COALESCE(found.n_skipped, 0) AS n_skipped
    FROM queries AS own LEFT JOIN {{ lists }} AS found ON TRUE
    {% for key in keys %} AND SAME_GROUP(own.{{ key }}, {{ own("found." ~ key, loop.index0) }}){% endfor %}
  )
{% endif %}
-- Each list beside the best possible one.
SELECT * FROM {{ "answered" if q.counts_unanswered else lists }} AS own LEFT JOIN judgements AS judged ON TRUE
{% for key in q.judged_groups %} AND SAME_KEY({{ own("own." ~ key, loop.index0) }}, judged.judged_{{ loop.index0 }}){% endfor %}
