-- Keys repeat on both sides, so the output outgrows the inputs.
SELECT count(*), sum(a.l_linenumber * b.l_linenumber)
FROM lineitem a JOIN lineitem b ON a.l_orderkey = b.l_orderkey AND a.l_suppkey < b.l_suppkey
