// Package explain reports a plan, with the reasons for each of its joins.
package explain

import (
	"math/big"

	"github.com/tenon-sql/tenon/joinselect"
)

// Report is a plan in words and numbers.
type Report struct {
	// Place is where the statement starts.
	Place
	Rules    string    `json:"rules"`
	Settings []Setting `json:"settings"`
	// Writes says what the statement does with the rows, for each table or folder that gets some.
	Writes []string `json:"writes,omitempty"`
	// Joins lists the joins before any change at run time, from the top down, those of subqueries included.
	Joins []*Join `json:"joins"`
	// SparkFinal lists the joins that Spark would end with. It is nil unless the query has run under Spark's rules.
	SparkFinal   *[]FinalJoin  `json:"spark_final,omitempty"`
	IgnoredHints []IgnoredHint `json:"ignored_hints"`
	Plan         *Node         `json:"plan"`
}

// Setting is a setting that join selection read.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Place is a position in the SQL text, counted from 1. Zero means unknown.
type Place struct {
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
}

// IgnoredHint is a hint that had no effect.
type IgnoredHint struct {
	Hint   string `json:"hint"`
	Reason string `json:"reason"`
	Place
}

// Node is one operator of the plan.
type Node struct {
	Operator string `json:"operator"`
	Detail   string `json:"detail,omitempty"`
	// EstimatedBytes is Spark's estimate, or Tenon's under the auto rules.
	EstimatedBytes *big.Int `json:"estimated_bytes"`
	// EstimatedRows is always Tenon's, as Spark has none. It is given under the auto rules and with Actual.
	EstimatedRows *float64 `json:"estimated_rows,omitempty"`
	Actual        *Actual  `json:"actual,omitempty"`
	// Table is set for the scan of a Delta or Iceberg table.
	Table *Table `json:"table,omitempty"`
	// Moves has one for each input, if Spark shuffles, sorts or broadcasts any, or would but for how the rows come.
	Moves []Move `json:"moves,omitempty"`
	// Join is the index in Report.Joins, if the operator is a join.
	Join       *int    `json:"join,omitempty"`
	Inputs     []*Node `json:"inputs,omitempty"`
	Subqueries []*Node `json:"subqueries,omitempty"`
}

// Actual is what an operator did when the query ran.
type Actual struct {
	Rows         int64 `json:"rows"`
	Bytes        int64 `json:"bytes"`
	Nanoseconds  int64 `json:"nanoseconds"`
	PeakBytes    int64 `json:"peak_bytes"`
	SpilledBytes int64 `json:"spilled_bytes"`
	// Fused says that the operator ran inside the filter above it, and so has no figures of its own.
	Fused bool `json:"fused,omitempty"`
	// Notes tell each change of course, such as a switch of strategy, with its reason.
	Notes []string `json:"notes,omitempty"`
}

// Selection is the outcome of join selection, in the words of every report.
type Selection struct {
	Strategy string `json:"strategy"`
	// Type is empty only for a cartesian product in a plan that Spark printed, which names none.
	Type string `json:"type,omitempty"`
	// Build is "left", "right" or empty.
	Build string `json:"build,omitempty"`
}

// NewSelection spells a decision.
func NewSelection(joinType joinselect.JoinType, decision joinselect.Decision) Selection {
	s := Selection{Strategy: decision.Strategy.String(), Type: joinType.String()}
	if decision.Build != joinselect.NoSide {
		s.Build = decision.Build.String()
	}
	return s
}

// Join is the decision for one join.
type Join struct {
	Selection
	// BuildOrNull takes the place of Build in JSON, where a join always has the field.
	BuildOrNull *string  `json:"build"`
	NullAware   bool     `json:"null_aware,omitempty"`
	LeftBytes   *big.Int `json:"left_bytes"`
	RightBytes  *big.Int `json:"right_bytes"`
	Checks      []Check  `json:"checks"`
	// LeftShuffled and RightShuffled say that Spark puts a shuffle right under the join or its sort. They are nil under the auto rules.
	LeftShuffled  *bool `json:"left_shuffled,omitempty"`
	RightShuffled *bool `json:"right_shuffled,omitempty"`

	Condition string `json:"condition,omitempty"`
	// The derivations lead to each side's size, one step after another.
	LeftDerivation  []Step `json:"left_derivation,omitempty"`
	RightDerivation []Step `json:"right_derivation,omitempty"`
	// From is what the user wrote, such as "NOT IN", if it was not a join.
	From string `json:"from,omitempty"`
	Place
	// Notes tell how rewrites changed the join, and what Tenon does beyond its strategy.
	Notes []string `json:"notes,omitempty"`
	// Adaptive is set along with Report.SparkFinal.
	Adaptive *Adaptation `json:"adaptive,omitempty"`
}

// Check is one step of join selection.
type Check struct {
	Rule   string `json:"rule"`
	Passed bool   `json:"passed"`
	Reason string `json:"reason"`
}

// Step is one step in the derivation of a size, and the size after it.
type Step struct {
	How   string   `json:"how"`
	Bytes *big.Int `json:"bytes"`
}

// Decision reports one decision that was made without a plan.
type Decision struct {
	Rules    string    `json:"rules"`
	Settings []Setting `json:"settings"`
	*Join
}

// NewDecision decides a join from its facts alone.
func NewDecision(facts joinselect.Facts, settings joinselect.Settings) *Decision {
	return &Decision{Rules: settings.Rules.String(), Settings: settingsRead(settings), Join: newJoin(facts, joinselect.Decide(facts, settings))}
}
