package observed

// Use is what becomes of a join's rows, if it matters how often each comes out.
type Use string

// The uses.
const (
	NoUse     Use = ""
	Summed    Use = "summed"
	CountedUp Use = "counted"
	Written   Use = "written"
	// Merged rows are those of a MERGE's target, on the left, each of which may be changed just once.
	Merged Use = "merged"
)

// Lookup holds what tells whether a side is meant to have one row for each row of the other, and whether it has.
// Its numbers are those of the rows at hand, even if they are a sample.
type Lookup struct {
	// Matched counts the side's rows whose key the other side has, and Share is their part of all its rows.
	Matched int64
	Share   float64
	// Totalled says that some sum is of this side's columns alone.
	Totalled bool
	// Repeats returns what the side does to the other's rows, or nil if that is not known.
	Repeats func() *Repeats
}

// Repeats tells how often a side matches the rows of the other.
type Repeats struct {
	// Rows counts the other side's rows that have a match, Multiplied those that have several, and Pairs all their matches.
	Rows, Multiplied, Pairs int64
	// Key, if it is not empty, is that of a row with the most matches, and Matches their number.
	Key     string
	Matches int64
	// Copies reports whether the matches of each row are copies of one row, in all the columns of their tables.
	Copies func() bool
	// Apart reports whether the GROUP BY above puts the matches of each row into different groups.
	Apart func() bool
	// Version, if it is not empty, is a column of the side that by its name tells a key's versions apart, and that the query does not use.
	Version string
}
