package tenon_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tenon-sql/tenon"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleEngine_Query() {
	ctx := context.Background()
	engine, err := tenon.Open(tenon.Options{})
	check(err)
	defer func() { check(engine.Close()) }()
	check(engine.AddFolder(ctx, "examples/shop"))

	records, err := engine.Query(ctx, `
		SELECT name, order_id FROM customers JOIN orders USING (customer_id)
		WHERE quantity > ? ORDER BY order_id`, 3)
	check(err)
	defer records.Release()
	for records.Next() {
		record := records.RecordBatch()
		for row := range int(record.NumRows()) {
			fmt.Println(record.Column(0).ValueStr(row), record.Column(1).ValueStr(row))
		}
	}
	check(records.Err())
	// Output:
	// Ash Joinery 103
	// Birch & Sons 105
}

func ExampleEngine_Explain() {
	ctx := context.Background()
	engine, err := tenon.Open(tenon.Options{Settings: map[string]string{"spark.sql.autoBroadcastJoinThreshold": "-1"}})
	check(err)
	defer func() { check(engine.Close()) }()
	check(engine.AddFolder(ctx, "examples/shop"))

	plan, err := engine.Explain(ctx, "SELECT name FROM customers WHERE customer_id IN (SELECT customer_id FROM orders)")
	check(err)
	for _, join := range plan.Joins {
		fmt.Println(join.Strategy, join.Type)
	}
	// Output: SortMergeJoin LeftSemi
}

func ExampleEngine_AddRecords() {
	ctx := context.Background()
	engine, err := tenon.Open(tenon.Options{})
	check(err)
	defer func() { check(engine.Close()) }()
	check(engine.AddFiles("customers", "examples/shop/customers.csv", nil))

	schema := arrow.NewSchema([]arrow.Field{{Name: "customer_id", Type: arrow.PrimitiveTypes.Int64}}, nil)
	members := array.NewJSONReader(strings.NewReader(`{"customer_id": 3}`), schema)
	defer members.Release()
	check(engine.AddRecords(ctx, "members", members))

	records, err := engine.Query(ctx, "SELECT name FROM customers SEMI JOIN members USING (customer_id)")
	check(err)
	defer records.Release()
	for records.Next() {
		fmt.Println(records.RecordBatch().Column(0))
	}
	check(records.Err())
	// Output: ["Cedar Works"]
}

func ExampleError() {
	engine, err := tenon.Open(tenon.Options{})
	check(err)
	defer func() { check(engine.Close()) }()

	err = engine.Exec(context.Background(), "SELECT CAST('ten' AS INT)")
	var e *tenon.Error
	if errors.As(err, &e) {
		fmt.Println(e.Class, e.SQLState, e.Line, e.Column)
		fmt.Println(e.Parameters["expression"], e.Parameters["targetType"])
	}
	// Output:
	// CAST_INVALID_INPUT 22018 1 8
	// 'ten' "INT"
}
