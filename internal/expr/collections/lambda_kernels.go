package collections

import (
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
)

// visitor applies a lambda to the elements of a batch of arrays or maps, some at a time.
type visitor struct {
	*expr.Closure
	list *vector.Vector
	// elements has the rows of the list's children that are waiting, and owners the rows that they belong to.
	elements, owners []int32
}

// resultTaker gets the lambda's results for some elements.
type resultTaker func(results *vector.Vector, elements, owners []int32) error

// begin resets out to the rows and the NULLs of the collection.
func (v *visitor) begin(out *vector.Vector, args []*vector.Vector, n int) error {
	v.list, v.elements, v.owners = args[0], v.elements[:0], v.owners[:0]
	expr.Begin(out, args[:1], n)
	return v.Capture(v.list, args[2:])
}

func (v *visitor) add(element, owner int) {
	v.elements, v.owners = append(v.elements, int32(element)), append(v.owners, int32(owner))
}

// flush applies the lambda to the elements that are waiting.
func (v *visitor) flush(take resultTaker) error {
	elements, owners, children := v.elements, v.owners, v.list.Children
	v.elements, v.owners = elements[:0], owners[:0]
	for i, child := range children {
		v.Params[i].Share(child, elements)
	}
	for _, position := range v.Params[len(children):] {
		position.Reset(len(elements))
		for i, at := range elements {
			position.Ints[i] = int64(at - v.list.Span(int(owners[i])).From)
		}
	}
	return v.Apply(owners, func(results *vector.Vector, from int) error {
		return take(results, elements[from:from+results.Len], owners[from:from+results.Len])
	})
}

// inOrder visits the elements row by row. It leaves a row once that is settled, unless settled is nil.
func (v *visitor) inOrder(settled func(row int) bool, take resultTaker) error {
	for row := range v.list.Len {
		for at, end := expr.PresentRange(v.list, row); at < end; at++ {
			if v.add(at, row); len(v.elements) < vector.BatchRows {
				continue
			}
			if err := v.flush(take); err != nil {
				return err
			}
			if settled != nil && settled(row) {
				break
			}
		}
	}
	return v.flush(take)
}

// inStep visits the first element of every row, then the second, and so on, and none after its row is settled.
func (v *visitor) inStep(settled func(row int) bool, take resultTaker) error {
	rows := vector.AllRows(v.list.Len)
	for step := 0; len(rows) > 0; step++ {
		for _, row := range rows {
			if from, to := expr.PresentRange(v.list, int(row)); from+step < to && !settled(int(row)) {
				v.add(from+step, int(row))
			}
		}
		rows = v.owners
		if err := v.flush(take); err != nil {
			return err
		}
	}
	return nil
}

// collecting is for a function that makes a collection. gather appends to the children of out, and counts
// each row's elements in counts.
func collecting(gather func(v *visitor, out *vector.Vector, counts []int32) resultTaker) expr.Builder {
	return func(s *expr.Site) expr.Kernel {
		v := &visitor{Closure: expr.NewClosure(s, 1)}
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			if err := v.begin(out, args, n); err != nil {
				return err
			}
			err := v.inOrder(nil, gather(v, out, out.Offsets[1:]))
			for row := range n {
				out.Offsets[row+1] += out.Offsets[row]
			}
			return err
		}
	}
}

// appendRows is AppendRows within the call's allowance.
func appendRows(s *expr.Site, out, src *vector.Vector, rows []int32) error {
	err := s.SpendOnRows(src, rows)
	if err == nil {
		out.AppendRows(src, rows)
	}
	return err
}

// replaceValues makes the results an array's elements or a map's values.
func replaceValues(v *visitor, out *vector.Vector, counts []int32) resultTaker {
	return func(results *vector.Vector, elements, owners []int32) error {
		for _, row := range owners {
			counts[row]++
		}
		last := len(out.Children) - 1
		if last > 0 {
			if err := appendRows(v.Site, out.Children[0], v.list.Children[0], elements); err != nil {
				return err
			}
		}
		return appendRows(v.Site, out.Children[last], results, vector.AllRows(results.Len))
	}
}

func keepPassed(v *visitor, out *vector.Vector, counts []int32) resultTaker {
	var kept []int32
	return func(results *vector.Vector, elements, owners []int32) error {
		kept = kept[:0]
		for i, passed := range results.Ints[:results.Len] {
			if passed != 0 && !results.IsNull(i) {
				kept = append(kept, elements[i])
				counts[owners[i]]++
			}
		}
		for i, child := range out.Children {
			if err := appendRows(v.Site, child, v.list.Children[i], kept); err != nil {
				return err
			}
		}
		return nil
	}
}

// decidedBy gives decisive if any result is that, else NULL if any is NULL, else the opposite.
func decidedBy(decisive int64) expr.Builder {
	return func(s *expr.Site) expr.Kernel {
		v := &visitor{Closure: expr.NewClosure(s, 1)}
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			if err := v.begin(out, args, n); err != nil {
				return err
			}
			for row := range out.Ints {
				out.Ints[row] = 1 - decisive
			}
			unknown := out.EnsureNulls()
			settled := func(row int) bool { return out.Ints[row] == decisive }
			take := func(results *vector.Vector, _, owners []int32) error {
				for i, row := range owners {
					if results.IsNull(i) {
						unknown[row] = !settled(int(row))
					} else if results.Ints[i] == decisive {
						out.Ints[row], unknown[row] = decisive, false
					}
				}
				return nil
			}
			err := v.inOrder(settled, take)
			if err == nil || expr.IsSizeError(err) && n > 1 {
				return err
			}
			// The element that failed may come after its row's answer. The answers so far stand.
			return v.inStep(settled, take)
		}
	}
}

// foldKernel takes the first element of every row, then the second, and so on. Rows drop out as their arrays end.
func foldKernel(s *expr.Site) expr.Kernel {
	c, finished := expr.NewClosure(s, 2), vector.New(s.Type)
	// The sums are copied, since they may point into what the next step overwrites.
	copies := [2]*vector.Vector{vector.New(s.Type), vector.New(s.Type)}
	var live, elements, going, ended, places []int32
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		list, sums := args[0], args[1]
		if err := c.Capture(list, args[3:]); err != nil {
			return err
		}
		live, places = append(live[:0], vector.AllRows(n)...), memory.Resize(places, n)
		finished.Reset(0)
		for step := 0; ; step++ {
			elements, going, ended = elements[:0], going[:0], ended[:0]
			for i, row := range live {
				if from, to := expr.PresentRange(list, int(row)); from+step < to {
					live[len(going)] = row
					elements, going = append(elements, int32(from+step)), append(going, int32(i))
				} else {
					places[row], ended = int32(finished.Len+len(ended)), append(ended, int32(i))
				}
			}
			if err := appendRows(s, finished, sums, ended); err != nil {
				return err
			}
			if live = live[:len(going)]; len(live) == 0 {
				break
			}
			c.Params[0].Share(sums, going)
			c.Params[1].Share(list.Children[0], elements)
			sums = copies[step%2]
			sums.Reset(0)
			var bytes int64
			err := c.Apply(live, func(results *vector.Vector, _ int) error {
				bytes += expr.BytesOf(results, 0, results.Len)
				err := s.Afford(bytes)
				if err == nil {
					sums.Append(results)
				}
				return err
			})
			if err != nil {
				return err
			}
		}
		out.Gather(finished, places)
		expr.InheritNulls(out, args[:1])
		return nil
	}
}
