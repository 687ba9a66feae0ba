CREATE DATABASE dw;
USE dw;
CREATE TABLE orders AS SELECT id, id % 700 AS customer_id, if(id % 2 = 0, 7, id % 200) AS shop, if(id % 10 = 0, 'open', 'done') AS status,
  CAST(id % 100 AS INT) AS amount, DATE'2025-03-01' AS day FROM range(2000);
-- The id has another type than in the catalog file, and born is missing.
CREATE TABLE customers AS SELECT CAST(id AS STRING) AS id, concat('c', id % 50) AS country, concat('n', id) AS name FROM range(1000);
CREATE TABLE shops AS SELECT id, concat('t', id % 40) AS town FROM range(200);
CREATE TABLE news AS SELECT id, 1 AS amount, DATE'2025-03-01' AS day FROM range(50);
CREATE TABLE regions AS SELECT id, 1 AS part FROM range(16);
CREATE TABLE b256 AS SELECT CAST(id AS INT) AS k, id AS n, 's' AS s FROM range(100);
CREATE TABLE b100 AS SELECT CAST(id AS INT) AS k, id AS n FROM range(100);
