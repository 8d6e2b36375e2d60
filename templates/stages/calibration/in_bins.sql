-- Each row in its bin.
SELECT *, TRUE AS flagged, {{ "bins.bin" if bins else "band" }} AS bin
FROM previous AS own
{% if bins %}JOIN {{ bins }} AS bins ON {{ keys.match("own", "bins") }} AND score BETWEEN bins.lowest AND bins.highest{% endif %}
WHERE is_positive IS NOT NULL
