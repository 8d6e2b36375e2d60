{% set cuts = q.sizes %}
{% set are_several = cuts | length > 1 %}
{% import "fragments/values.sql" as show %}
WITH
room AS (
  -- The capacity that is left when the turn of a score comes.
  SELECT *, positives + negatives AS size,
    {% for k in cuts %}
      CASE WHEN is_threshold AND (tp - positives) + (fp - negatives) < {{ k }} * 0.999999999999
        THEN {{ k }} - (tp - positives) - (fp - negatives)
      END AS room_{{ loop.index0 }},
    {% endfor %}
  FROM previous
),
taken AS (
  -- Rows tied at a cut are taken in proportion.
  SELECT {{ keys }}
    {% for number in range(cuts | length) %}
      {% set room = "room_" ~ number %}
      {% for count, level in [("tp", "positives"), ("fp", "negatives")] %}
        SUM_WHERE(
          CASE WHEN {{ room }} >= size * 0.999999999999 THEN {{ level }} ELSE {{ level }} * {{ room }} / NULLIF(size, 0) END,
          {{ room }} IS NOT NULL
        ) AS {{ count }}_{{ number }},
      {% endfor %}
      MIN(CASE WHEN {{ room }} IS NOT NULL THEN threshold END) AS threshold_{{ number }},
    {% endfor %}
  FROM room
  GROUP BY ALL
),
cuts AS (
  -- One row for each cut.
  SELECT *, {{ "i, i = 0 AS is_first_copy," if are_several }}
    {{ show.pick(q.cuts) }} {{ "* (positives + negatives)" if q.are_fractions }} AS k,
    {% for name in ["threshold", "tp", "fp"] %}
      CASE WHEN {{ "check_gave_up = 0" if guesses else "TRUE" }}
        THEN {{ show.pick(range(cuts | length) | list, (name ~ "_{}").format) }}
      END AS {{ name }},
    {% endfor %}
  FROM taken {% if are_several %}CROSS JOIN NUMBERS({{ cuts | length }}) AS turns{% endif %}
)
SELECT
  {{ "CAST(k AS BIGINT)" if q.has_whole_cuts else "k" }} AS "k",
  threshold AS "threshold",
  {{ show.row_counts(t) }}
  tp AS "tp",
  fp AS "fp",
  {% for m in q.metrics %}{{ formula(m, fn="positives - tp", tn="negatives - fp") }} AS {{ m.name }},{% endfor %}
FROM cuts
{{ "ORDER BY i" if are_several }}
