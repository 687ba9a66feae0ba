-- A third of the visits carry the placeholder user 0, so one task gets them all.
SET spark.sql.autoBroadcastJoinThreshold = 1MB;
CREATE TEMP VIEW visits AS SELECT id AS visit_id, if(id % 3 = 0, 0, id % 200000) AS user_id FROM range(4000000);
CREATE TEMP VIEW users AS SELECT id AS user_id, id % 50 AS region FROM range(200000);

SELECT region, count(visit_id) FROM visits JOIN users USING (user_id) GROUP BY region;
