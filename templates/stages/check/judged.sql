{% from "fragments/values.sql" import pick %}
{% macro observed(j) %}
  {% set check = checks[j] %}
  {% set side = "low" if check.is_floor else "high" %}
  {% if check.has_rival %}{% if check.on_interval %}"other" + "{{ side }}"{% else %}"this"{% endif %}
  {% elif check.figure == "n" %}CAST("n" AS DOUBLE)
  {% else %}"{{ columns[j] }}{{ "_" ~ side if check.on_interval }}"{% endif %}
{% endmacro %}
{% macro bound(j) %}
  {% set check = checks[j] %}
  {% if check.has_rival %}"other" {{ "-" if check.is_floor else "+" }} {{ check.limit }}
  {% elif check.dummies %}dummy_{{ j }}{% else %}{{ check.limit }}{% endif %}
{% endmacro %}
{% macro rows_behind(check) %}
  {% if check.figure == "label_coverage" %}"n_rows" {{ '- "too_young"' if check.question.table.waits_for_labels }}
  {% elif check.figure or check.dummies or not check.question.metrics[0].counts_abstentions %}"n"
  {% else %}"n" + "n_abstained"{% endif %}
{% endmacro %}
{% set size = pick(checks, rows_behind) if checks[0].question.table.abstain else rows_behind(checks[0]) %}
-- The observed value and the bound of each of these checks, in each group.
SELECT
  {% for key, own in groups.items() %}{{ own }} AS {{ key }},{% endfor %}
  CAST({{ pick(places) }} AS BIGINT) AS place,
  CAST({{ size }} AS BIGINT) AS n,
  CAST({{ '"n_skipped"' if checks[0].figure in [none, "n"] else 0 }} AS BIGINT) AS n_skipped,
  {{ pick(range(checks | length), observed) }} AS observed,
  {{ pick(range(checks | length), bound) }} AS bound
FROM previous
{% if turns %}JOIN NUMBERS({{ checks | length }}) AS checks ON turn = {{ pick(turns) }}
{% elif checks | length > 1 %}CROSS JOIN NUMBERS({{ checks | length }}) AS checks{% endif %}
{% if groups %}WHERE {{ size }} >= {{ pick(checks | map(attribute="min_rows") | list) }}{% endif %}
