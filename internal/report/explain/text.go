package explain

import (
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/base/conf"
)

// WriteText prints the plan as a tree, with each join's sizes and checks under it.
func (r *Report) WriteText(w io.Writer) error {
	p := &printer{joins: r.Joins, sparks: r.Rules != conf.Auto.String()}
	p.heading(r.Rules, r.Settings, len(r.Joins) > 0)
	for _, write := range r.Writes {
		p.line("", "Writes: "+write)
	}
	p.node(r.Plan, "", "")
	if len(r.IgnoredHints) > 0 {
		p.line("", "")
	}
	for _, hint := range r.IgnoredHints {
		p.line("", hint.Hint+hint.at()+" ignored: "+hint.Reason)
	}
	_, err := io.WriteString(w, p.text.String())
	return err
}

// WriteText prints the decision, and its sizes and checks under it.
func (d *Decision) WriteText(w io.Writer) error {
	p := &printer{}
	p.heading(d.Rules, d.Settings, true)
	p.line("", d.title())
	p.join(d.Join, "  ")
	_, err := io.WriteString(w, p.text.String())
	return err
}

type printer struct {
	text  strings.Builder
	joins []*Join
	// sparks says that the sizes are Spark's estimates.
	sparks bool
}

// line escapes what could drive a terminal, as names and literals come from the user's files and SQL.
func (p *printer) line(indent, text string) {
	p.text.WriteString(indent)
	for _, r := range text {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			p.text.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			p.text.WriteRune(r)
		}
	}
	p.text.WriteByte('\n')
}

func (p *printer) heading(rules string, settings []Setting, hasJoins bool) {
	p.line("", "Rules: "+rules)
	for _, setting := range settings {
		if hasJoins {
			p.line("  ", setting.Key+" = "+setting.Value)
		}
	}
	p.line("", "")
}

// node prints n's own line after branch, and all that is under it after indent.
func (p *printer) node(n *Node, branch, indent string) {
	children := slices.Concat(n.Subqueries, n.Inputs)
	margin := indent + "   "
	if len(children) > 0 {
		margin = indent + "│  "
	}
	title := strings.TrimSpace(n.Operator + " " + shortened(n.Detail))
	if n.Join != nil {
		title = p.joins[*n.Join].title()
	}
	p.line(branch, title+"  ["+p.estimated(n)+"]")
	if n.Join != nil {
		p.join(p.joins[*n.Join], margin)
	}
	if n.Table != nil {
		p.field(margin, "reads", n.Table.String())
	}
	p.moves(n.Moves, margin)
	if n.Join != nil && p.joins[*n.Join].Adaptive != nil {
		for _, line := range p.joins[*n.Join].Adaptive.Lines() {
			p.field(margin, line[0], line[1])
		}
	}
	if n.Actual != nil {
		p.actual(n.Actual, margin)
	}
	for i, child := range children {
		fork, below := "├─ ", "│  "
		if i == len(children)-1 {
			fork, below = "└─ ", "   "
		}
		if i < len(n.Subqueries) {
			fork += "subquery: "
		}
		p.node(child, indent+fork, indent+below)
	}
}

// size says whose estimate a terabyte or more is, lest the product of two small tables read as a fault of Tenon's.
func (p *printer) size(bytes *big.Int) string {
	const terabyteBits = 40
	if p.sparks && bytes.BitLen() > terabyteBits {
		return bytesize.FormatBig(bytes) + " by Spark's estimate"
	}
	return bytesize.FormatBig(bytes)
}

func (p *printer) estimated(n *Node) string {
	text := p.size(n.EstimatedBytes)
	if n.EstimatedRows != nil {
		text = "estimated " + countRows(*n.EstimatedRows) + ", " + text
	}
	return text
}

func (j *Join) title() string {
	title := j.Strategy + " " + j.Type
	if j.NullAware {
		title += ", null-aware"
	}
	if j.Build != "" {
		title += ", builds " + j.Build
	}
	return title
}

func (p Place) at() string {
	if p.Line == 0 {
		return ""
	}
	return fmt.Sprintf(" at line %d", p.Line)
}

func (p *printer) field(margin, label, text string) {
	p.line(margin, fmt.Sprintf("%-7s%s", label, text))
}

func (p *printer) join(j *Join, margin string) {
	if j.Condition != "" {
		p.field(margin, "on", shortened(j.Condition))
	}
	if j.From != "" {
		p.line(margin, "from "+j.From+j.at())
	}
	for _, note := range j.Notes {
		p.field(margin, "note", shortened(note))
	}
	p.field(margin, "left", p.derived(j.LeftBytes, j.LeftDerivation))
	p.field(margin, "right", p.derived(j.RightBytes, j.RightDerivation))
	for _, check := range j.Checks {
		verdict := "no"
		if check.Passed {
			verdict = "yes"
		}
		p.field(margin, verdict, check.Rule+": "+check.Reason)
	}
}

func (p *printer) moves(moves []Move, margin string) {
	if len(moves) == 1 {
		p.field(margin, "input", shortened(moves[0].String()))
	} else if len(moves) == 2 && !moves[0].Broadcast && !moves[1].Broadcast { // the title tells of a broadcast
		p.field(margin, "left", moves[0].String())
		p.field(margin, "right", moves[1].String())
	}
}

func (p *printer) derived(bytes *big.Int, steps []Step) string {
	if bytes == nil {
		return "unknown"
	}
	text := p.size(bytes)
	for i, step := range steps {
		switch {
		case i > 0:
			text += "; " + step.How
		case step.Bytes.Cmp(bytes) == 0:
			text += ": " + step.How
		default:
			text += ": " + step.How + " (" + bytesize.FormatBig(step.Bytes) + ")"
		}
	}
	return text
}

func (p *printer) actual(a *Actual, margin string) {
	if a.Fused {
		p.field(margin, "ran", "as part of the filter above")
		return
	}
	p.field(margin, "actual", fmt.Sprintf("%s, %s, in %s; peak memory %s, spilled %s", countRows(float64(a.Rows)), bytesize.Format(a.Bytes),
		time.Duration(a.Nanoseconds).Round(time.Microsecond), bytesize.Format(a.PeakBytes), bytesize.Format(a.SpilledBytes)))
	for _, note := range a.Notes {
		p.field(margin, "ran", note)
	}
}

// shortened keeps a long IN list or select list from burying the tree. The JSON form has it whole.
func shortened(text string) string {
	const longest = 200
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "..."
	}
	return text
}
