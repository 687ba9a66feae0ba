package xmltree

import (
	"context"
	"iter"
	"strings"
)

// node is the place of an event, and then that of an attribute, which counts from 1. So nodes grow in the order of the document.
type node uint64

func nodeAt(event int32) node { return node(event) << 32 }
func (n node) at() int32      { return int32(n >> 32) }
func (n node) attribute() int { return int(uint32(n)) }

// walk is one evaluation of a path.
type walk struct {
	events []Event
	// steps is how many moves, and bytes of text, are left.
	steps   int64
	context context.Context
	// err ends the walk: no axis has nodes any more, and no node has text.
	err error
}

// spend reports whether the walk may go on.
func (w *walk) spend(steps int) bool {
	const stepsPerPoll = 1 << 12
	before := w.steps
	if w.steps -= int64(steps); w.err == nil && w.steps < 0 {
		w.err = errTooSlow
	} else if w.err == nil && before/stepsPerPoll != w.steps/stepsPerPoll {
		w.err = w.context.Err()
	}
	return w.err == nil
}

func (w *walk) event(n node) *Event { return &w.events[n.at()] }

func (w *walk) name(n node) string {
	if n.attribute() > 0 {
		return w.event(n).Attributes[n.attribute()-1].Name
	}
	return w.event(n).Name
}

// text returns all the text within a node.
func (w *walk) text(n node) string {
	e := w.event(n)
	text := e.Text
	if n.attribute() > 0 {
		text = e.Attributes[n.attribute()-1].Value
	} else if e.Kind <= Start && w.spend(int(e.after-n.at())) {
		var all strings.Builder
		for i := n.at(); i < e.after; i++ {
			if w.events[i].Kind == Text {
				all.WriteString(w.events[i].Text)
			}
		}
		text = all.String()
	}
	if !w.spend(len(text) + 1) {
		return ""
	}
	return text
}

// axis is a direction from a node.
type axis uint8

// The axes from parent on run against the order of the document.
const (
	self axis = iota
	child
	attribute
	descendant
	descendantOrSelf
	followingSibling
	following
	parent
	ancestor
	ancestorOrSelf
	precedingSibling
	preceding
)

var axisNames = [...]string{
	"self", "child", "attribute", "descendant", "descendant-or-self", "following-sibling", "following",
	"parent", "ancestor", "ancestor-or-self", "preceding-sibling", "preceding",
}

// along yields the nodes of an axis, the nearest first.
func (w *walk) along(a axis, from node) iter.Seq[node] {
	return func(yield func(node) bool) {
		if !w.spend(1) || (a == self || a == descendantOrSelf || a == ancestorOrSelf) && !yield(from) {
			return
		}
		for n, ok := w.next(a, from, from); ok && w.spend(1); n, ok = w.next(a, from, n) {
			isAround := a == preceding && w.event(n).after > from.at()
			if w.event(n).Kind != End && !isAround && !yield(n) {
				return
			}
		}
	}
}

// next returns what comes after n on the way from a node, which may be an end tag or an ancestor that the axis leaves out.
func (w *walk) next(a axis, from, n node) (node, bool) {
	e, at, isAttribute := w.event(n), n.at(), n.attribute() > 0
	switch a {
	case attribute:
		return n + 1, from.attribute() == 0 && n.attribute() < len(e.Attributes)
	case child, followingSibling:
		if at++; a == followingSibling || n != from {
			at = e.after
		} else if e.Kind > Start {
			return 0, false
		}
		return nodeAt(at), !isAttribute && w.events[at].Kind != End && w.events[at].Kind != Stop
	case descendant, descendantOrSelf:
		return nodeAt(at + 1), !isAttribute && at+1 < w.event(from).after
	case following:
		if at++; n == from && !isAttribute {
			at = e.after
		}
		return nodeAt(at), w.events[at].Kind != Stop
	case parent, ancestor, ancestorOrSelf:
		if isAttribute {
			return nodeAt(at), true
		}
		return nodeAt(e.parent), at > 0 && (a != parent || n == from)
	case precedingSibling:
		return nodeAt(e.previous), !isAttribute && e.previous > 0
	case preceding:
		return nodeAt(at - 1), at > 1
	}
	return 0, false
}
