package derive

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// JoinFacts returns what join selection asks of a join, given its keys and the estimates of its sides.
func JoinFacts(j *logical.Join, keys []logical.JoinKey, left, right joinselect.Input) joinselect.Facts {
	_, nullAware := NullAwareKey(j)
	return joinselect.Facts{
		Type:            j.Type,
		Left:            hinted(left, j.LeftHints),
		Right:           hinted(right, j.RightHints),
		HasKeys:         len(keys) > 0,
		UnorderableKeys: slices.ContainsFunc(keys, func(key logical.JoinKey) bool { return !key.Left.DataType().Orderable() }),
		UnhashableKeys:  slices.ContainsFunc(keys, unhashable),
		NullAwareAnti:   nullAware,
	}
}

// unhashable reports whether Spark compares a key under a collation, and not by a collation key.
func unhashable(key logical.JoinKey) bool {
	_, hashed := logical.AsCall(key.Left, logical.HashedKey)
	return !hashed && key.Left.DataType().HasCollation()
}

// hinted adds the winning hint to what selection knows of a side.
func hinted(input joinselect.Input, hints []logical.JoinHint) joinselect.Input {
	if len(hints) > 0 {
		_, name, _ := strings.Cut(hints[0].Text, "(")
		input.Hint, input.Name = hints[0].Hint, strings.TrimSuffix(name, ")")
	}
	return input
}
