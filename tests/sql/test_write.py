"""Writing a tree for a dialect keeps its meaning."""

import duckdb
import pytest
import sqlglot

from sqlmetrics import _dialects
from sqlmetrics._sql.write import write


@pytest.mark.parametrize("value", ["NULL", "TRUE", "FALSE"])
@pytest.mark.parametrize("test", ["IS", "IS NOT"])
def test_a_test_with_is_keeps_what_it_tests_for(test, value):
    sql = f"SELECT x {test} {value} FROM (VALUES (TRUE), (FALSE), (NULL)) AS t(x)"
    written = write(sqlglot.parse_one(sql), _dialects.named("duckdb"))
    assert duckdb.sql(written).fetchall() == duckdb.sql(sql).fetchall()
