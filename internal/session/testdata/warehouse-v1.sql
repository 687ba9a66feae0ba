-- Made the folder warehouse-v1, from this folder: tenon query --warehouse warehouse-v1 -f warehouse-v1.sql
CREATE DATABASE dw COMMENT 'the sample' WITH DBPROPERTIES ('team' = 'sales');
CREATE TABLE dw.sales (
  id BIGINT NOT NULL COMMENT 'the key', amount DECIMAL(9, 2), region CHAR(3), buyer STRUCT<name: VARCHAR(9) COMMENT 'in full', tags: ARRAY<STRING>>,
  wait INTERVAL DAY TO SECOND, day DATE)
USING parquet PARTITIONED BY (day) CLUSTERED BY (id) SORTED BY (id) INTO 2 BUCKETS COMMENT 'all sales' TBLPROPERTIES ('kept' = 'for ever');
INSERT INTO dw.sales VALUES
  (1, 1.5, 'N', named_struct('name', 'ann', 'tags', array('a')), INTERVAL 1 DAY, DATE '2025-03-01'),
  (2, 2, 'S', NULL, NULL, DATE '2025-03-02'),
  (3, 3, 'W', NULL, NULL, NULL);
ANALYZE TABLE dw.sales COMPUTE STATISTICS FOR COLUMNS id;
ANALYZE TABLE dw.sales PARTITION (day = '2025-03-01') COMPUTE STATISTICS;
CREATE TABLE notes (id INT) USING csv OPTIONS (sep '|') LOCATION 'external/notes';
INSERT INTO notes VALUES (1);
ALTER TABLE notes ADD COLUMN note STRING DEFAULT 'none';
CREATE TABLE legacy STORED AS PARQUET AS SELECT 7 AS n;
CREATE FUNCTION dw.twice(x INT DEFAULT 1 COMMENT 'a number') RETURNS INT COMMENT 'doubles' RETURN 2 * x;
CREATE FUNCTION dw.upto(n INT) RETURNS TABLE (i BIGINT) RETURN SELECT id FROM range(9) WHERE id < n;
CREATE FUNCTION dw.in_java AS 'com.example.InJava' USING JAR 'in_java.jar';
USE dw;
SET spark.sql.ansi.enabled=false;
CREATE VIEW totals (sales COMMENT 'how many', nothing) AS SELECT count(*), 1 / 0 FROM sales;
SET spark.sql.caseSensitive=true;
CREATE VIEW default.Legacy AS SELECT 8 AS n;
