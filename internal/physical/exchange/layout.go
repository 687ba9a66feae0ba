package exchange

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// Layout is how an operator's rows are spread over partitions, and ordered in each. The zero value promises nothing.
type Layout struct {
	// partitionings all hold at once, as those of both sides do after an inner join.
	partitionings []Partitioning
	order         []orderKey
	// table is the one that the rows stream straight from, or nil.
	table *logical.Scan
	// lost says why a partitioning that the rows had, or might have had, is of no use.
	lost string
}

// Scheme is a way of assigning rows to partitions.
type Scheme uint8

// The schemes.
const (
	InTurn Scheme = iota
	ByHash
	ByRange
	// Single has one partition.
	Single
)

// Partitioning is one way in which rows are spread.
type Partitioning struct {
	Scheme Scheme
	Count  int64
	keys   []synonyms
	// spelled names the keys as they were when the rows were spread, and cause is what spread them, such as "t is bucketed".
	spelled, cause string
	// sorted gives the directions of ByRange.
	sorted []orderKey
	// buckets is the table whose buckets the partitions are, or nil.
	buckets *logical.Scan
	// untilChecked says that Spark loses track of it if the keys are checked for NULL.
	untilChecked bool
}

// Keys returns the expressions that a shuffle spreads rows by.
func (p Partitioning) Keys() []logical.Expr {
	var keys []logical.Expr
	for _, key := range p.keys {
		if len(key) > 0 && key[0].form != isNull {
			keys = append(keys, key[0].Expr)
		}
	}
	return keys
}

// String tells where rows go, such as "by k into 200 partitions".
func (p Partitioning) String() string {
	switch p.Scheme {
	case Single:
		return "into one partition"
	case ByHash:
		return fmt.Sprintf("by %s into %s", p.spelled, counted(p.Count, "partition"))
	case ByRange:
		return fmt.Sprintf("by ranges of %s into %s", p.spelled, counted(p.Count, "partition"))
	}
	return "evenly into " + counted(p.Count, "partition")
}

func counted(count int64, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

func hashed(keys []term, count int64, cause string) Partitioning {
	return Partitioning{Scheme: ByHash, Count: count, keys: mapped(keys, alone), spelled: spell(keys), cause: cause}
}

func ranged(order []orderKey, count int64, cause string) Partitioning {
	keys := mapped(order, func(key orderKey) term { return key.synonyms[0] })
	p := hashed(keys, count, cause)
	p.Scheme, p.sorted = ByRange, order
	return p
}

func single(cause string) Partitioning { return Partitioning{Scheme: Single, Count: 1, cause: cause} }

// Layout returns that of rows that have just been shuffled.
func (p Partitioning) Layout() Layout { return Layout{partitionings: []Partitioning{p}} }

// Partitions returns their number, or 0 if that is not known.
func (l Layout) Partitions() int64 {
	has, _ := l.find(Partitioning.isUsable)
	return has.Count
}

// Unpartitioned returns a layout that promises nothing, for a reason such as "its partitions are split".
func Unpartitioned(reason string) Layout { return Layout{lost: reason} }

// clusters reports whether rows with equal keys are in one partition. With exactly, it must go by all the keys, in their order.
func (p Partitioning) clusters(keys []term, exactly bool) bool {
	switch {
	case p.Scheme == Single:
		return true
	case len(keys) == 0:
		return p.Count == 1
	case p.Scheme == InTurn:
		return false
	case exactly:
		return p.hasKeys(keys)
	}
	return every(p.keys, func(key synonyms) bool { return slices.ContainsFunc(keys, key.has) })
}

func (p Partitioning) hasKeys(keys []term) bool { return slices.EqualFunc(p.keys, keys, synonyms.has) }

// isUsable is false once a key is no longer among the columns. Such a partitioning is kept only to be told of.
func (p Partitioning) isUsable() bool {
	return every(p.keys, func(key synonyms) bool { return len(key) > 0 })
}

// orders reports whether the partitions follow one another in an order.
func (p Partitioning) orders(order []orderKey) bool {
	shared := min(len(order), len(p.sorted))
	return p.Scheme == Single || p.Scheme == ByRange && p.isUsable() && startsWith(p.sorted, order[:shared])
}

func (l Layout) find(test func(Partitioning) bool) (Partitioning, bool) {
	if at := slices.IndexFunc(l.partitionings, test); at >= 0 {
		return l.partitionings[at], true
	}
	return Partitioning{}, false
}

// only returns the partitioning of a layout that has just one, with one spelling of each key.
func (l Layout) only() (Partitioning, bool) {
	usable := slices.DeleteFunc(slices.Clone(l.partitionings), func(p Partitioning) bool { return !p.isUsable() })
	if len(usable) != 1 || !every(usable[0].keys, func(key synonyms) bool { return len(key) == 1 }) {
		return Partitioning{}, false
	}
	return usable[0], true
}

func (l Layout) unordered() Layout {
	l.order = nil
	return l
}

// respelled returns the layout with other terms for the keys of its partitionings and of its order.
func (l Layout) respelled(respell func(synonyms) synonyms) Layout {
	respellOrder := func(key orderKey) orderKey {
		key.synonyms = respell(key.synonyms)
		return key
	}
	l.partitionings = mapped(l.partitionings, func(p Partitioning) Partitioning {
		p.keys, p.sorted = mapped(p.keys, respell), mapped(p.sorted, respellOrder)
		return p
	})
	l.order = mapped(l.order, respellOrder)
	return l
}

func (p *Planner) projected(l Layout, items []logical.Item) Layout {
	if !p.features().PartitionThroughAliases {
		items = slices.DeleteFunc(slices.Clone(items), func(item logical.Item) bool { return item.Expr != logical.Expr(item.Column) })
	}
	return l.After(items)
}

// After returns the layout in terms of the columns that items compute.
func (l Layout) After(items []logical.Item) Layout {
	l = l.respelled(func(key synonyms) synonyms { return key.after(items) })
	if slices.ContainsFunc(l.partitionings, Partitioning.isUsable) {
		l.partitionings = slices.DeleteFunc(l.partitionings, func(p Partitioning) bool { return !p.isUsable() })
	} else {
		l.partitionings = l.partitionings[:min(len(l.partitionings), 1)]
	}
	return l
}
