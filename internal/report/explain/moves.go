package explain

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/physical/exchange"
)

// Move is what Spark does to the rows of one of an operator's inputs before the operator takes them.
type Move struct {
	// Shuffles says where each sends the rows, such as "by k into 200 partitions".
	Shuffles []string `json:"shuffles,omitempty"`
	// Repartitioned says that the rows come straight out of a shuffle that the query asks for, and need no other.
	Repartitioned bool `json:"repartitioned,omitempty"`
	Broadcast     bool `json:"broadcast,omitempty"`
	// Sort has the keys by which each partition is then sorted.
	Sort string `json:"sort,omitempty"`
	// Reason says why the rows are shuffled, or need not be, and Remedy what would avoid the shuffle.
	Reason string `json:"reason,omitempty"`
	Remedy string `json:"remedy,omitempty"`
}

// newMoves returns nil for an operator that takes its inputs as they come.
func newMoves(o *exchange.Operator) []Move {
	if o == nil || !slices.ContainsFunc(o.Inputs, func(in *exchange.Input) bool { return in.Reason != "" || in.Sort != "" || in.Broadcast }) {
		return nil
	}
	moves := make([]Move, len(o.Inputs))
	for i, in := range o.Inputs {
		moves[i] = Move{Repartitioned: in.Last() != nil && in.Shuffles == nil && in.Reason != "", Broadcast: in.Broadcast, Sort: in.Sort, Reason: in.Reason, Remedy: in.Remedy}
		for _, shuffle := range in.Shuffles {
			moves[i].Shuffles = append(moves[i].Shuffles, shuffle.String())
		}
	}
	return moves
}

// String is the move as a phrase, with its reason.
func (m Move) String() string {
	text := "not shuffled"
	switch {
	case m.Broadcast:
		return "broadcast"
	case m.Repartitioned:
		text = "shuffled once"
	case len(m.Shuffles) > 0:
		text = "shuffled " + strings.Join(m.Shuffles, ", then ")
	}
	if m.Sort != "" {
		text += ", sorted by " + m.Sort
	}
	if m.Reason != "" {
		text += ": " + m.Reason
	}
	if m.Remedy != "" {
		text += "; to avoid it, " + m.Remedy
	}
	return text
}
