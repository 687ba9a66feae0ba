package rewrite

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// repeated returns the edits that repeat each row of a relation for each element of an array, which a new column holds.
// Each * that would show that column is written out.
func (s *site) repeated(relation syntax.Node, array text, column string) ([]edit, error) {
	span := s.Spans[relation]
	wrapped := fill("(SELECT *, explode(#) AS #"+s.lineAfter(span.Start)+"FROM #)", array, words("%s", column), copied(span))
	if name := nameOf(relation); name != "" {
		wrapped = fill("# #", wrapped, words("%s", quoted(name)))
	}
	edits := []edit{{span, wrapped}}
	for _, use := range s.uses(s.block, span, s.Relations[relation].Columns) {
		if star, ok := use.(*syntax.Star); ok {
			written, err := s.writtenOut(star, spelled)
			if err != nil {
				return nil, err
			}
			edits = append(edits, written)
		}
	}
	return edits, nil
}

func (s *site) writtenOut(star *syntax.Star, spell func(bind.Reference) string) (edit, error) {
	references := s.References[star]
	if slices.ContainsFunc(references, func(r bind.Reference) bool { return r.Column == nil }) {
		return edit{}, refusal("a * leaves out fields of a struct, and cannot be written out")
	}
	columns := make([]text, len(references))
	for i, r := range references {
		columns[i] = words("%s", spell(r))
	}
	return edit{s.Spans[star], separated(columns, ", ")}, nil
}
