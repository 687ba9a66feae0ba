-- tenon explain -f examples/buckets.sql
SET spark.sql.autoBroadcastJoinThreshold = -1;
CREATE TABLE sales USING parquet CLUSTERED BY (shop) INTO 8 BUCKETS AS SELECT id % 50 AS shop, id % 7 AS day FROM range(1000);
CREATE TABLE plans USING parquet CLUSTERED BY (shop, day) INTO 8 BUCKETS AS SELECT DISTINCT * FROM sales;
SELECT * FROM sales s JOIN plans p ON s.shop = p.shop AND s.day = p.day;
