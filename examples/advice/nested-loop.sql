-- A range is not an equality.
CREATE TEMP VIEW events AS SELECT id * 7 AS moment FROM range(1000000);
CREATE TEMP VIEW shifts AS SELECT id AS shift, id * 100 AS starts, id * 100 + 99 AS ends FROM range(70000);

SELECT shift, count(*) FROM events JOIN shifts ON moment BETWEEN starts AND ends GROUP BY shift;
