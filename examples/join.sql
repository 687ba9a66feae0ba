SELECT c.name, count(o.order_id) AS orders, sum(o.quantity) AS items
FROM customers c LEFT JOIN orders o USING (customer_id)
GROUP BY c.name
ORDER BY c.name;
