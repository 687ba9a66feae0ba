package sqldriver_test

import (
	"database/sql"
	"fmt"
	"log"

	_ "github.com/tenon-sql/tenon/sqldriver"
)

func Example() {
	db, err := sql.Open("tenon", "data=../examples/shop")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = db.Close() }()

	var items int
	err = db.QueryRow(`
		SELECT sum(quantity) FROM orders JOIN customers USING (customer_id)
		WHERE country = :country`, sql.Named("country", "GB")).Scan(&items)
	fmt.Println(items, err)
	// Output: 9 <nil>
}
