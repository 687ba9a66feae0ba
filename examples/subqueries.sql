-- Neither subquery is written as a join, and tenon explain shows the join that each becomes.
SELECT name
FROM customers c
WHERE customer_id NOT IN (SELECT customer_id FROM orders WHERE quantity > 3)
  AND EXISTS (SELECT 1 FROM orders o JOIN products p USING (product_id) WHERE o.customer_id = c.customer_id AND p.price > 40);
