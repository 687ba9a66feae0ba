-- An outer join that keeps its smaller side.
SELECT count(*), count(l_partkey), sum(p_retailprice)
FROM part LEFT JOIN lineitem ON p_partkey = l_partkey AND l_shipdate < DATE '1993-01-01'
