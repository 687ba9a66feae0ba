package advise

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/physical/exchange"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/joinselect"
)

// Level says how much a finding matters.
type Level string

// The levels.
const (
	// Info is a cost that Spark absorbs, or something that may be meant.
	Info Level = "info"
	// Warning is a job that runs slower than it need, or not as it was told to.
	Warning Level = "warning"
	// Error is a job that is likely to fail, or to return rows that were not meant.
	Error Level = "error"
)

// AtLeast reports whether l matters as much as other.
func (l Level) AtLeast(other Level) bool {
	order := []Level{Info, Warning, Error}
	return slices.Index(order, l) >= slices.Index(order, other)
}

// Finding is one thing that will go wrong.
type Finding struct {
	Code  string `json:"code"`
	Level Level  `json:"level"`
	Place
	// Join is the index of the join in explain's list, unless the finding is about a hint.
	Join     *int     `json:"join,omitempty"`
	Message  string   `json:"message"`
	Evidence []string `json:"evidence"`
	// Figures holds the evidence's numbers for programs.
	Figures map[string]float64 `json:"figures,omitempty"`
	HotKeys []HotKey           `json:"hot_keys,omitempty"`
	Fix     string             `json:"fix"`
	// Fixed says that --fix deals with it, and Promise how Spark then plans the join.
	Fixed   bool               `json:"fixed"`
	Promise *explain.Selection `json:"promise,omitempty"`
	// Excerpt is the line of SQL, with a caret under it.
	Excerpt string `json:"-"`

	pos    diag.Pos
	remedy remedy
}

// remedy is what hints could do about a finding: lose one, gain one on a side of the join, or both.
type remedy struct {
	drop diag.Pos
	add  joinselect.Hint
	side joinselect.Side
}

func strategyOf(join *physical.Join) explain.Selection {
	return explain.NewSelection(join.Type, join.Decision)
}

var bothSides = []joinselect.Side{joinselect.Left, joinselect.Right}

// onSide returns whichever of left and right belongs to the side.
func onSide[T any](side joinselect.Side, left, right T) T {
	if side == joinselect.Left {
		return left
	}
	return right
}

func (s *subject) input(side joinselect.Side) logical.Node {
	return onSide(side, s.LogicalJoin().Left, s.LogicalJoin().Right)
}

func (s *subject) estimate(side joinselect.Side) *big.Int {
	return onSide(side, s.Facts.Left.Bytes, s.Facts.Right.Bytes)
}

func (s *subject) actual(side joinselect.Side) *sideMeasurement {
	return onSide(side, &s.measured.left, &s.measured.right)
}

func (s *subject) uses(strategies ...joinselect.Strategy) bool {
	return slices.Contains(strategies, s.Decision.Strategy)
}

// isPartitioned reports whether each key goes to one task, by a shuffle or by the way that the rows already lie.
func (s *subject) isPartitioned() bool {
	return s.uses(joinselect.SortMergeJoin, joinselect.ShuffledHashJoin)
}

func (s *subject) move(side joinselect.Side) *exchange.Input {
	return onSide(side, s.moves.Inputs[0], s.moves.Inputs[1])
}

// shuffled returns the sides that are shuffled for the join's sake.
func (s *subject) shuffled() []joinselect.Side {
	return slices.DeleteFunc(slices.Clone(bothSides), func(side joinselect.Side) bool { return len(s.move(side).Shuffles) == 0 })
}

// obeyedHint returns the hint that decided the join, or nil.
func obeyedHint(join *physical.Join) *logical.JoinHint {
	checks := join.Decision.Checks
	for _, side := range bothSides {
		hints := onSide(side, join.LogicalJoin().LeftHints, join.LogicalJoin().RightHints)
		if len(hints) > 0 && !slices.ContainsFunc(checks, func(c joinselect.Check) bool { return c.IgnoredHint == side }) {
			return &hints[0]
		}
	}
	return nil
}

// name calls a side after its tables.
func (s *subject) name(side joinselect.Side) string {
	const mostNamed = 3
	tables := slices.Compact(tablesUnder(s.input(side)))
	if columns := s.input(side).Output(); len(tables) == 0 && len(columns) > 0 && columns[0].Qualifier != "" {
		tables = []string{columns[0].Qualifier}
	}
	if len(tables) == 0 {
		return fmt.Sprintf("the %s side", side)
	}
	if len(tables) > mostNamed {
		tables = append(tables[:mostNamed], "...")
	}
	return fmt.Sprintf("the %s side (%s)", side, strings.Join(tables, ", "))
}

func tablesUnder(n logical.Node) []string {
	switch n := n.(type) {
	case *logical.Scan:
		return []string{n.Name}
	case *logical.Recursion:
		return []string{n.Name}
	case *logical.LastLevel:
		return []string{n.Name}
	}
	var tables []string
	for _, input := range logical.Inputs(n) {
		tables = append(tables, tablesUnder(input)...)
	}
	return tables
}

// count spells a number with thousands separators.
func count[N int64 | float64](n N) string {
	return message.NewPrinter(language.English).Sprintf("%.0f", float64(n))
}

func percent(part, whole int64) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

func (s Side) String() string {
	return fmt.Sprintf("%s rows, %s", count(s.Rows), bytesize.Format(s.Bytes))
}

func approximate(n *big.Int) float64 {
	f, _ := new(big.Float).SetInt(n).Float64()
	return min(f, 1e300)
}
