-- A semi join with a large subquery.
SELECT o_orderpriority, count(*)
FROM orders
WHERE EXISTS (SELECT 1 FROM lineitem WHERE l_orderkey = o_orderkey AND l_shipmode = 'RAIL')
GROUP BY o_orderpriority
