SELECT *, {% for side in sides %}AS_DOUBLE(sm_other{{ loop.index }}_score) AS {{ side }}_value,{% endfor %} FROM previous
