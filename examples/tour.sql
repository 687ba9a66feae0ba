-- A join, and then the reason for its strategy.
CREATE TEMPORARY VIEW totals AS
SELECT c.name, count(o.order_id) AS orders, sum(o.quantity) AS items
FROM customers c LEFT JOIN orders o USING (customer_id)
GROUP BY c.name;

SELECT * FROM totals ORDER BY name;

EXPLAIN SELECT * FROM totals;
