package joinselect_test

import (
	"fmt"
	"math/big"

	"github.com/tenon-sql/tenon/joinselect"
)

func ExampleDecide() {
	decision := joinselect.Decide(joinselect.Facts{
		Type:    joinselect.LeftOuter,
		HasKeys: true,
		Left:    joinselect.Input{Bytes: big.NewInt(4 << 30), Hint: joinselect.Broadcast, Name: "orders"},
		Right:   joinselect.Input{Bytes: big.NewInt(8 << 20)},
	}, joinselect.DefaultSettings())

	fmt.Println(decision.Strategy, "building", decision.Build)
	for _, check := range decision.Checks {
		fmt.Println(check.Passed, check.Reason)
	}
	// Output:
	// BroadcastHashJoin building right
	// false BROADCAST(orders) ignored: a left outer join cannot build its left side
	// true the right side (8.0 MiB) is within the threshold of 10.0 MiB
}

func ExampleReconsider() {
	settings := joinselect.DefaultSettings()
	facts := joinselect.Facts{
		HasKeys: true,
		Left:    joinselect.Input{Bytes: big.NewInt(4 << 30)},
		Right:   joinselect.Input{Bytes: big.NewInt(1 << 30)},
	}
	planned := joinselect.Decide(facts, settings)

	revised, _ := joinselect.Reconsider(planned, facts, settings, nil, &joinselect.Measurement{Bytes: 2 << 20})
	fmt.Println(planned.Strategy, "becomes", revised.Strategy)
	fmt.Println(revised.Reason())
	// Output:
	// SortMergeJoin becomes BroadcastHashJoin
	// the right side (2.0 MiB, measured) is within the threshold of 10.0 MiB
}
