package rewrite

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/syntax"
)

const errOtherColumns = refusal("the new form would have other columns")

// verify plans and runs the statement with edits, which hold those of the drafts. It returns how the rows of the last draft compare.
func (r *rewriter) verify(edits []edit, drafts ...*draft) (difference *finding.Difference, err error) {
	whole := edited(r.whole(), edits...)
	sql := whole.in(r.q.Script)
	next, err := r.q.read(sql)
	if err != nil {
		return nil, refusal(fmt.Sprint("the new form would not be valid: ", causeOf(err)))
	}
	sameType := func(a, b *logical.Column) bool { return a.Type.Nullable().Equal(b.Type.Nullable()) }
	if !slices.Equal(r.bound.Names, next.bound.Names) || !slices.EqualFunc(r.bound.Root.Output(), next.bound.Root.Output(), sameType) {
		return nil, errOtherColumns
	}
	origin := func(pos diag.Pos) diag.Pos {
		if offset := int(pos.Marked(0)) - 1 - r.q.Source.Offset; offset >= 0 {
			return whole.origin(offset).Marked(pos.Mark())
		}
		return pos
	}
	if err := r.checkFindings(sql, origin, drafts); err != nil {
		return nil, err
	}
	for _, d := range drafts {
		if difference, err = r.compareAt(d, next, origin); err != nil {
			return nil, err
		}
	}
	return difference, nil
}

// checkFindings refuses a form that still has a draft's findings, or has a new one of those that a rewrite can cause.
func (r *rewriter) checkFindings(sql string, origin func(diag.Pos) diag.Pos, drafts []*draft) error {
	advice, err := r.q.Examine(sql)
	if err != nil {
		return err
	}
	var mended []*finding.Finding
	for _, d := range drafts {
		mended = append(mended, d.findings...)
	}
	for _, f := range advice.Findings {
		isOld := slices.ContainsFunc(r.advice.Unsifted, func(old finding.Finding) bool {
			return old.Code == f.Code && isAt(old, f, origin) && !slices.ContainsFunc(mended, func(m *finding.Finding) bool { return m.Code == old.Code && m.Pos == old.Pos })
		})
		isMended := slices.ContainsFunc(mended, func(m *finding.Finding) bool {
			return m.Code == f.Code && (f.Level.AtLeast(m.Level) || f.Code == finding.NestedLoop)
		})
		isHarm := f.Code == finding.HintIgnored || f.Level != finding.Info && f.Join != nil && slices.Contains([]finding.Code{finding.NestedLoop, finding.BroadcastUnderestimated, finding.Unchecked}, f.Code)
		if !isOld && (isMended || isHarm) {
			return refusal(fmt.Sprintf("the new form has [%s]: %s", f.Code, f.Message))
		}
	}
	return nil
}

// isAt reports whether a finding on the new form is where an old one was. The text of a view has not moved.
func isAt(old, f finding.Finding, origin func(diag.Pos) diag.Pos) bool {
	if f.Pos.Mark() != 0 {
		return old.Place == f.Place
	}
	return old.Pos == origin(f.Pos)
}

func (r *rewriter) compareAt(d *draft, next *form, origin func(diag.Pos) diag.Pos) (*finding.Difference, error) {
	block, err := r.comparedBlock(d.at)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(next.Blocks, func(b *syntax.Block) bool { return int(origin(diag.Pos(b.Keyword.Start+1))) == block.Keyword.Start+1 })
	if i < 0 {
		return nil, errNotAlone
	}
	before, after := r.rowsOf(block), next.rowsOf(next.Blocks[i])
	if d.changesRows && before.columns == nil { // examples need values, and the FROM is as it was
		isHidden := func(c bind.Reference) bool { return c.Hidden }
		before.columns = slices.DeleteFunc(slices.Clone(r.Relations[block.From].Columns), isHidden)
		after.columns = slices.DeleteFunc(slices.Clone(next.Relations[next.Blocks[i].From].Columns), isHidden)
	}
	difference, err := r.compare(before, after)
	switch {
	case err != nil:
		return nil, err
	case !d.changesRows && difference.Before+difference.After == 0:
		return nil, refusal("both forms yield no rows here, which proves nothing")
	case !d.changesRows && difference.OnlyBefore+difference.OnlyAfter > 0:
		return nil, refusal("the new form gives other rows: " + difference.String())
	}
	return difference, nil
}
