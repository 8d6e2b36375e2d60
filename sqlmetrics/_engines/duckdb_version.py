import duckdb

DUCKDB = tuple(map(int, duckdb.__version__.split(".")[:2]))
