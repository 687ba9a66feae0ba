-- An OR is no key, though each of its alternatives is.
CREATE TEMP VIEW signups AS SELECT id AS signup_id, id * 2 AS email, id * 3 AS phone FROM range(50000);
CREATE TEMP VIEW customers AS SELECT id AS customer_id, id * 5 AS email, id * 7 AS phone FROM range(30000);

SELECT count(*), sum(c.customer_id)
FROM signups s JOIN customers c ON s.email = c.email OR s.phone = c.phone;
