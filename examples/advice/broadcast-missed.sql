-- The filter leaves 2,000 products, but no filter lowers Spark's estimate.
CREATE TEMP VIEW sales AS SELECT id AS sale_id, id % 2000000 AS product_id FROM range(3000000);
CREATE TEMP VIEW products AS SELECT id AS product_id, id % 1000 AS brand FROM range(2000000);

SELECT count(*)
FROM sales s JOIN products p ON s.product_id = p.product_id
WHERE p.brand = 7;
