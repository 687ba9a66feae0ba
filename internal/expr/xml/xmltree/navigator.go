package xmltree

import (
	"context"
	"strings"

	"github.com/antchfx/xpath"
)

// instructionNode is a type that the library lacks, so that only node() finds it.
const instructionNode xpath.NodeType = -1

// walk is what the navigators of one evaluation share.
type walk struct {
	events []Event
	// steps is how many moves, and bytes of text, are left.
	steps   int64
	context context.Context
}

// stopped is what a walk panics with, since the library has no other way to end early.
type stopped struct{ error }

func (w *walk) spend(steps int) {
	const stepsPerPoll = 1 << 12
	before := w.steps
	if w.steps -= int64(steps); w.steps < 0 {
		panic(stopped{errTooSlow})
	} else if before/stepsPerPoll != w.steps/stepsPerPoll && w.context.Err() != nil {
		panic(stopped{w.context.Err()})
	}
}

// navigator implements xpath.NodeNavigator.
type navigator struct {
	*walk
	at int32
	// attribute counts from 1, and is 0 at any other node.
	attribute int32
}

func (n *navigator) event() *Event { return &n.events[n.at] }

func (n *navigator) NodeType() xpath.NodeType {
	if n.attribute > 0 {
		return xpath.AttributeNode
	}
	return [...]xpath.NodeType{Begin: xpath.RootNode, Start: xpath.ElementNode, Text: xpath.TextNode, Comment: xpath.CommentNode, Instruction: instructionNode}[n.event().Kind]
}

func (n *navigator) name() string {
	if n.attribute > 0 {
		return n.event().Attributes[n.attribute-1].Name
	}
	return n.event().Name
}

func (n *navigator) LocalName() string { return LocalName(n.name()) }

func (n *navigator) Prefix() string {
	return strings.TrimSuffix(strings.TrimSuffix(n.name(), n.LocalName()), ":")
}

func (n *navigator) NamespaceURL() string { return "" }

// Identity grows in the order of the document.
func (n *navigator) Identity() uint64 { return uint64(n.at)<<32 | uint64(n.attribute) }

func (n *navigator) Value() string {
	e := n.event()
	text := e.Text
	if n.attribute > 0 {
		text = e.Attributes[n.attribute-1].Value
	} else if e.Kind <= Start {
		var all strings.Builder
		for _, within := range n.events[n.at:e.after] {
			if within.Kind == Text {
				all.WriteString(within.Text)
			}
		}
		text = all.String()
	}
	n.spend(len(text) + int(e.after-n.at))
	return text
}

func (n *navigator) Copy() xpath.NodeNavigator {
	n.spend(1)
	copied := *n
	return &copied
}

func (n *navigator) MoveToRoot() { n.at, n.attribute = 0, 0 }

func (n *navigator) MoveToParent() bool {
	if n.attribute > 0 {
		n.attribute = 0
		return true
	}
	return n.move(n.event().parent, n.at > 0)
}

func (n *navigator) MoveToNextAttribute() bool {
	n.spend(1)
	moves := int(n.attribute) < len(n.event().Attributes)
	if moves {
		n.attribute++
	}
	return moves
}

func (n *navigator) MoveToChild() bool {
	return n.move(n.at+1, n.event().Kind <= Start && n.isNode(n.at+1))
}

func (n *navigator) MoveToFirst() bool    { return n.move(n.event().parent+1, n.event().previous > 0) }
func (n *navigator) MoveToNext() bool     { return n.move(n.event().after, n.isNode(n.event().after)) }
func (n *navigator) MoveToPrevious() bool { return n.move(n.event().previous, n.event().previous > 0) }

func (n *navigator) MoveTo(other xpath.NodeNavigator) bool {
	o, ok := other.(*navigator)
	if ok {
		*n = *o
	}
	return ok
}

func (n *navigator) isNode(at int32) bool {
	return n.events[at].Kind != End && n.events[at].Kind != Stop
}

// move goes to an event if there is a way there, which from an attribute there never is.
func (n *navigator) move(to int32, possible bool) bool {
	n.spend(1)
	if possible = possible && n.attribute == 0; possible {
		n.at = to
	}
	return possible
}
