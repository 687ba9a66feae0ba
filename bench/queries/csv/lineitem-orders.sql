SELECT o_orderpriority, count(*), sum(l_extendedprice), max(l_shipdate), min(o_totalprice)
FROM lineitem JOIN orders ON l_orderkey = o_orderkey
GROUP BY o_orderpriority
