-- A daily load, as it would be written for spark-sql. Run it twice: the second run replaces the day that it loads.
--   tenon query --data examples/shop --warehouse /tmp/shop -f examples/daily-load.sql
SET spark.sql.sources.partitionOverwriteMode = dynamic;

CREATE DATABASE IF NOT EXISTS shop COMMENT 'orders, by day';
USE shop;

CREATE TABLE IF NOT EXISTS buyers (customer_id INT NOT NULL, name STRING, country CHAR(2))
USING parquet CLUSTERED BY (customer_id) SORTED BY (customer_id) INTO 4 BUCKETS;

CREATE TABLE IF NOT EXISTS sales (order_id INT, customer_id INT, amount DECIMAL(10,2), channel STRING DEFAULT 'web', day DATE)
USING parquet PARTITIONED BY (day) CLUSTERED BY (customer_id) INTO 4 BUCKETS;

CREATE OR REPLACE FUNCTION with_tax(net DECIMAL(10,2), rate DECIMAL(3,2) DEFAULT 0.20) RETURNS DECIMAL(10,2) RETURN net * (1 + rate);

INSERT OVERWRITE buyers SELECT customer_id, name, country FROM customers;

CREATE OR REPLACE TEMPORARY VIEW priced AS
SELECT o.order_id, o.customer_id, o.quantity * p.price AS amount, o.ordered AS day
FROM orders o JOIN products p USING (product_id);

-- Every day but the last is loaded as a batch, and the last on its own.
DECLARE OR REPLACE VARIABLE last_day DATE;
SET VAR last_day = (SELECT max(day) FROM priced);

INSERT OVERWRITE sales PARTITION (day)
SELECT /*+ REPARTITION(day) */ order_id, customer_id, amount, 'batch', day FROM priced WHERE day < last_day;

INSERT OVERWRITE sales BY NAME SELECT * FROM priced WHERE day = last_day;

ANALYZE TABLE sales COMPUTE STATISTICS;

CREATE OR REPLACE VIEW takings AS
SELECT b.country, s.channel, count(*) AS orders, sum(with_tax(s.amount)) AS gross
FROM shop.sales s LEFT JOIN shop.buyers b USING (customer_id)
GROUP BY ALL;

SELECT * FROM takings ORDER BY country, channel;

DROP VIEW priced;
