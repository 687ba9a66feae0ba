package finding

// Code names a kind of finding.
type Code string

// The codes.
const (
	BroadcastMissed         Code = "broadcast-missed"
	BroadcastUnderestimated Code = "broadcast-underestimated"
	BucketsUnused           Code = "buckets-unused"
	DuplicateKeys           Code = "duplicate-keys"
	HintIgnored             Code = "hint-ignored"
	KeyCast                 Code = "key-cast"
	MergeUnpruned           Code = "merge-unpruned"
	NestedLoop              Code = "nested-loop"
	NotInNull               Code = "not-in-null"
	NullKeys                Code = "null-keys"
	RowExplosion            Code = "row-explosion"
	Skew                    Code = "skew"
	Unchecked               Code = "unchecked"
)

// Summaries has each code, and what it means.
var Summaries = map[Code]string{
	BroadcastMissed:         "Spark shuffles for a join that has a side small enough to broadcast.",
	BroadcastUnderestimated: "Spark broadcasts a side that is too large for it.",
	BucketsUnused:           "A table is shuffled for a join on the columns that it is bucketed by.",
	DuplicateKeys:           "A lookup repeats its keys, so rows are summed, counted or written more than once.",
	HintIgnored:             "Spark ignores a hint.",
	KeyCast:                 "The keys of a join meet through a cast that can change which rows match.",
	MergeUnpruned:           "A MERGE reads all of its target to change a small part of it.",
	NestedLoop:              "Spark compares every pair of rows.",
	NotInNull:               "The subquery of a NOT IN holds a NULL.",
	NullKeys:                "Many rows have a NULL key, and can never match.",
	RowExplosion:            "Both sides repeat their keys, so the join yields far more rows than it takes.",
	Skew:                    "One task of a join gets far more rows than the others.",
	Unchecked:               "A statement or a join could not be examined.",
}
