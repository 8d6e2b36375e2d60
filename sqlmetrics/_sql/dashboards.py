"""Spells parameters and filters in each dashboard's own syntax."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from sqlglot import exp

from sqlmetrics._dialects.base import Dialect
from sqlmetrics._request.dashboards import Filters, variable
from sqlmetrics._request.references import Column, Param
from sqlmetrics._sql.trees import Node

_OPENS_JINJA = re.compile(r"\{(?=[{%#])")
# Whatever is not a finite number becomes NULL, so a viewer's text never reaches the database.
_AS_NUMBER = "float('NULL') | string | replace('-inf', 'NULL') | replace('inf', 'NULL') | replace('nan', 'NULL')"
_SUPERSET_TIME = """
    {%- set span = get_time_filter(NAME, strftime='%Y-%m-%d %H:%M:%S', remove_filter=True) %}
    {%- if span.from_expr %} AND COLUMN >= START{% endif %}
    {%- if span.to_expr %} AND COLUMN < END{% endif %}"""
# where_in quotes a value, but for some drivers it also doubles each %, which nothing undoes.
_SUPERSET_VALUE = """
    {%- set percent = '%%' if '%%' in ['%'] | where_in else '%' %}
    {%- macro quoted(v) %}{{ ['' if v == '<empty string>' else v] | where_in | replace(percent, '%') }}{% endmacro %}
    {%- macro value(v) %}VALUE{% endmacro %}"""
# For PostgreSQL's kin it doubles each backslash too, whatever the server makes of that.
_DOUBLES_BACKSLASHES = ("postgres", "redshift", "duckdb")
_WITHOUT_BACKSLASHES = r"""
      {%- for part in (v.split('\\') if v is string else [v]) -%}
      {{ ' || CHR(92) || ' if not loop.first }}{{ quoted(part) }}{% endfor %}"""
# An operator that is not listed here names a column that no table has.
_SUPERSET_COLUMNS = """
    {%- for name, column in PAIRS %}{% for f in get_filters(name, remove_filter=True) %}
    AND {% if f.op in ('IN', 'NOT IN') -%}
      {%- set values = f.val | reject('in', [none, '<NULL>']) | list -%}
      {{ 'NOT ' if f.op == 'NOT IN' }}(
      {%- if values %}{{ column }} IN ({% for v in values %}{{ ', ' if not loop.first }}{{ value(v) }}{% endfor %})
      {%- else %}1 = 0{% endif %}
      {{- ' OR ' ~ column ~ ' IS NULL' if values != f.val }})
    {%- elif f.op in ('IS NULL', 'IS NOT NULL') %}{{ column }} {{ f.op }}
    {%- elif f.op in ('==', '!=', '<', '<=', '>', '>=', 'LIKE', 'NOT LIKE') -%}
      {{ column }} {{ f.op | replace('==', '=') }} ({{ value(f.val) }})
    {%- elif f.op == 'ILIKE' %}LOWER({{ column }}) LIKE LOWER({{ value(f.val) }})
    {%- else %}this_kind_of_filter_is_not_supported{% endif %}
    {%- endfor %}{% endfor %}"""


def parameter(param: Param, dialect: Dialect) -> str:
    name, default = param.name, param.default
    if param.style == "superset":
        unset = f"url_param('{name}')" + ("" if default is None else f" or '{default!r}'")
        chosen = f"filter_values('{name}') | first | default({unset})"
        return dialect.call("TYPED_NUMBER", [f"{{{{ {chosen} | {_AS_NUMBER} }}}}"])
    mark = {"metabase": "{{{{{0}}}}}", "grafana": "${{{0}}}"}.get(param.style, dialect.parameter)
    typed = dialect.call("TYPED_NUMBER", [mark.format(name)])
    if default is None:
        return typed
    if param.style == "grafana":
        text = f"${{{name}:sqlstring}}"
        number = dialect.call("NUMBER_OR_NULL", [text])
        return f"CASE WHEN {text} = '' THEN {dialect.double(default)} ELSE {number} END"
    chosen = f"[[{typed},]] NULL" if param.style == "metabase" else typed
    return f"COALESCE({chosen}, {dialect.double(default)})"


def condition(filters: Filters, dialect: Dialect, spelled: Callable[[Column], str]) -> str:
    spell = {"superset": _for_superset, "metabase": _for_metabase, "grafana": _for_grafana}
    return f"(1 = 1{spell[filters.style](filters, dialect, spelled)})"


def protect_text(tree: Node, bindings: Sequence[object], dialect: Dialect) -> None:
    """Superset reads the whole statement as Jinja, but a name or a label must stay as it is."""
    if any(isinstance(b, Param | Filters) and b.style == "superset" for b in bindings):
        for node in tree.find_all(exp.Literal, exp.Identifier):
            # A text that the dialect writes in hexadecimal is safe, and would keep the escapes.
            if not node.is_string or "{" in dialect.string(node.copy()).name:
                node.set("this", _as_jinja_text(node.name))


def _as_jinja_text(text: str) -> str:
    # It has no quotes, which SQL would escape.
    return _OPENS_JINJA.sub("{% raw %}{{% endraw %}", text)


def _for_superset(filters: Filters, dialect: Dialect, spelled: Callable[[Column], str]) -> str:
    def moment(end: str) -> str:
        # Midnight goes as a date, which compares with every kind of time.
        return dialect.call("ANY_TIME", [f"'{{{{ span.{end}_expr | replace(' 00:00:00', '') }}}}'"])

    text = ""
    if time := filters.time:
        parts = {"NAME": repr(time.name), "COLUMN": _as_jinja_text(spelled(time))}
        parts |= {"START": moment("from"), "END": moment("to")}
        text = re.sub("|".join(parts), lambda match: parts[match[0]], _SUPERSET_TIME)
    if pairs := [(column.name, spelled(column)) for column in filters.columns]:
        value = _WITHOUT_BACKSLASHES if dialect.name in _DOUBLES_BACKSLASHES else "{{ quoted(v) }}"
        text += _SUPERSET_VALUE.replace("VALUE", value)
        text += _SUPERSET_COLUMNS.replace("PAIRS", repr(pairs))
    return text


def _for_metabase(filters: Filters, dialect: Dialect, spelled: Callable[[Column], str]) -> str:
    """Each is a field filter, for which Metabase writes the whole condition."""
    columns = filter(None, (filters.time, *filters.columns))
    return "".join(f" [[AND {{{{{variable(column)}}}}}]]" for column in columns)


def _for_grafana(filters: Filters, dialect: Dialect, spelled: Callable[[Column], str]) -> str:
    text = f" AND $__timeFilter({spelled(filters.time)})" if filters.time else ""
    for column in filters.columns:
        chosen = f"(${{{variable(column)}:sqlstring}})"
        text += f" AND ('' IN {chosen} OR {dialect.call('AS_TEXT', [spelled(column)])} IN {chosen})"
    return text
