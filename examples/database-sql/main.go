// This program joins the example files through database/sql. Run it from the folder that holds examples:
//
//	go run ./examples/database-sql
package main

import (
	"database/sql"
	"errors"
	"fmt"
	"log"

	_ "github.com/tenon-sql/tenon/sqldriver"
)

func main() {
	if err := printOrders("GB"); err != nil {
		log.Fatal(err)
	}
}

func printOrders(country string) (err error) {
	db, err := sql.Open("tenon", "data=examples/shop")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	rows, err := db.Query(`
		SELECT c.name, count(o.order_id)
		FROM customers c LEFT JOIN orders o USING (customer_id)
		WHERE c.country = ?
		GROUP BY c.name ORDER BY c.name`, country)
	if err != nil {
		return err
	}
	for rows.Next() {
		var name string
		var orders int
		if err := rows.Scan(&name, &orders); err != nil {
			return errors.Join(err, rows.Close())
		}
		fmt.Println(name, orders)
	}
	return rows.Err()
}
