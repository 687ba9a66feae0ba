-- The key is a string, computed on one side.
SELECT c_mktsegment, count(*), sum(o_totalprice)
FROM orders JOIN customer ON concat('Customer#', lpad(CAST(o_custkey AS STRING), 9, '0')) = c_name
GROUP BY c_mktsegment
