-- Filters on the small tables decide which rows of the large one matter.
SELECT n_name, count(*), sum(l_extendedprice)
FROM lineitem
JOIN part ON l_partkey = p_partkey
JOIN supplier ON l_suppkey = s_suppkey
JOIN nation ON s_nationkey = n_nationkey
WHERE p_size <= 10 AND n_regionkey = 2
GROUP BY n_name
