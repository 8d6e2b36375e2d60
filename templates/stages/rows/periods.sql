-- Each time as the start of its period.
SELECT *,
  {% for group in q.all_groups %}{% if group.period %}
    {% set n, unit = loop.index, group.period.unit %}
    START_OF_{{ unit | upper }}(
      {% if group.is_zoned %}local_{{ n }}
      {% elif unit != "hour" and "UTC_DAY" in dialect.functions %}UTC_DAY(sm_group_{{ n }})
      {% else %}clock_{{ n }}{% endif %}
    ) AS group_{{ n }},
  {% endif %}{% endfor %}
FROM previous
{% if recent %}
  WHERE {% set day %}START_OF_DAY({{ "local" if q.groups[0].is_zoned else "clock" }}_1){% endset %}
    {{ recent.mode }} = 'full' OR {{ day }} >= DATE_FROM({{ recent.first_day }}) OR {{ day }} IS NULL
{% endif %}
