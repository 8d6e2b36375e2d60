"""Reads the plans that engines print as JSON."""


def nodes(node, children):
    yield node
    for child in node.get(children, []):
        yield from nodes(child, children)


def postgres_plan(site, sql, *settings):
    with site.con.transaction():
        for setting in settings:
            site.execute(f"SET LOCAL {setting}")
        plan = site.execute(f"EXPLAIN (FORMAT JSON) {sql}").fetchone()[0][0]["Plan"]
    return list(nodes(plan, "Plans"))
