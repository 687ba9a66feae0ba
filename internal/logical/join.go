package logical

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/joinselect"
)

// Join combines two inputs. A semi or anti join yields the left columns, an existence join
// those and Exists, and any other the left columns and then the right.
type Join struct {
	Left, Right Node
	Type        joinselect.JoinType
	Condition   Expr // nil for every pair
	Exists      *Column
	// Lateral says that Right uses Left's columns through Outer. The optimiser replaces such a join.
	Lateral bool
	// StandsIn says that Spark does the work of this existence join without one, so that it adds nothing to an estimate.
	StandsIn bool
	// The hints on each side, the one that wins first.
	LeftHints, RightHints []JoinHint
	Origin                Origin
	// CheaperBuild is the side that a search for the order of joins has costed as the one in memory, if one placed the join.
	CheaperBuild joinselect.Side
}

// Origin says where a join came from.
type Origin struct {
	Pos diag.Pos
	// Construct is what the user wrote, such as "NOT IN", if it was not a join.
	Construct string
	// Notes tell how rewrites changed the join.
	Notes []string
}

// JoinKey is one equality between expressions of the same type.
type JoinKey struct {
	Left, Right Expr
	NullSafe    bool
}

// JoinHint is a hint on one relation.
type JoinHint struct {
	Hint joinselect.Hint
	// Text is the hint as written for this relation, such as "BROADCAST(l)".
	Text string
	Pos  diag.Pos
}

// Hinted marks a relation that a hint names. The optimiser moves the hint to the nearest join above.
type Hinted struct {
	Input Node
	Hint  JoinHint
}

// IgnoredHint is a hint that reached no join, with the reason in plain words.
type IgnoredHint struct {
	Text   string
	Pos    diag.Pos
	Reason string
	Cause  HintCause
	// Meant is the right name of a misspelt hint, or the whole of one that names a table in the place of its alias.
	Meant string
}

// HintCause is the kind of reason for which a hint is ignored.
type HintCause uint8

// The causes.
const (
	// HintUnusable asks for what no join there can do.
	HintUnusable HintCause = iota
	// HintAstray names a relation that it cannot reach from where it stands, or none.
	HintAstray
	HintMisspelt
	// HintForeign is another engine's.
	HintForeign
	// HintIdle may be obeyed under other rules, settings, sizes or values.
	HintIdle
)

// Query is a whole plan, with what binding and optimising have to report about it.
type Query struct {
	Root Node
	// Names are the names of the result's columns, which rewrites do not keep in the columns themselves.
	Names        []string
	IgnoredHints []IgnoredHint
	// Unpredicted, unless it is nil, says why the plan may not be Spark's. It gives the right rows, but no report may show it.
	Unpredicted error
}

// DiscardsUnmatched reports, for each side, whether a row without a match has no part in the join's result.
func (n *Join) DiscardsUnmatched() (left, right bool) {
	switch n.Type {
	case joinselect.Inner, joinselect.Cross, joinselect.LeftSemi:
		return true, true
	case joinselect.RightOuter:
		return true, false
	case joinselect.FullOuter:
		return false, false
	}
	return false, true
}

// Output implements Node.
func (n *Join) Output() []*Column { return slices.Clip(appendOutput(nil, n)) }

func (n *Join) appendOutput(columns []*Column) []*Column {
	columns = appendOutput(columns, n.Left)
	if n.YieldsRight() {
		return appendOutput(columns, n.Right)
	}
	if n.Type == joinselect.ExistenceJoin {
		return append(columns, n.Exists)
	}
	return columns
}

// Output implements Node.
func (n *Hinted) Output() []*Column { return n.Input.Output() }
