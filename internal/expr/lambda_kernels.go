package expr

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/memory"
	"github.com/tenon-sql/tenon/internal/types"
	"github.com/tenon-sql/tenon/internal/vector"
)

// closure computes a lambda for many elements at once.
type closure struct {
	body *List
	err  error
	// input has the parameters, which the caller fills, and then the captures.
	input  *vector.Batch
	params []*vector.Vector
}

func newClosure(s *site, argument int) *closure {
	lambda := s.Args[argument].(*logical.Lambda)
	c := &closure{input: vector.NewBatch(logical.TypesOf(lambda.Columns()))}
	c.params = c.input.Cols[:len(lambda.Params)]
	c.body, c.err = CompileList([]logical.Expr{lambda.Body}, lambda.Columns(), s.settings)
	return c
}

// eval computes the body for elements that belong to the rows owners of captured.
func (c *closure) eval(captured []*vector.Vector, owners []int32) (*vector.Vector, error) {
	if c.err != nil {
		return nil, c.err
	}
	for i, column := range c.input.Cols[len(c.params):] {
		column.Gather(captured[i], owners)
	}
	c.input.Len = len(owners)
	results, err := c.body.Eval(c.input)
	if err != nil {
		return nil, err
	}
	return results.Cols[0], nil
}

// visited is the elements of a batch's collections, and a lambda's result for each.
type visited struct {
	// offsets says where each row's elements are in children and results. A NULL row has none.
	offsets  []int32
	children []*vector.Vector
	results  *vector.Vector
	kept     []int32
}

// perElement applies the lambda to every element. finish gets out with its rows and NULLs set.
func perElement(finish func(out *vector.Vector, v *visited)) builder {
	return func(s *site) kernel {
		c := newClosure(s, 1)
		v := &visited{children: c.params[:len(s.typeOf(0).Fields)]}
		var elements, owners []int32
		return func(out *vector.Vector, args []*vector.Vector, n int) (err error) {
			list := args[0]
			elements, owners, v.offsets = elements[:0], owners[:0], append(v.offsets[:0], 0)
			for row := range n {
				for at := list.Offsets[row]; at < list.Offsets[row+1] && !list.IsNull(row); at++ {
					elements, owners = append(elements, at), append(owners, int32(row))
				}
				v.offsets = append(v.offsets, int32(len(elements)))
			}
			for i, child := range v.children {
				child.Gather(list.Children[i], elements)
			}
			for _, position := range c.params[len(v.children):] {
				position.Reset(len(elements))
				for i, at := range elements {
					position.Ints[i] = int64(at - list.Offsets[owners[i]])
				}
			}
			if v.results, err = c.eval(args[2:], owners); err != nil {
				return err
			}
			begin(out, args[:1], n)
			finish(out, v)
			return nil
		}
	}
}

// replaceChild makes the results an array's elements or a map's values.
func replaceChild(child int) func(*vector.Vector, *visited) {
	return func(out *vector.Vector, v *visited) {
		copy(out.Offsets, v.offsets)
		copy(out.Children, v.children)
		out.Children[child] = v.results
	}
}

func keepPassed(out *vector.Vector, v *visited) {
	v.kept = v.kept[:0]
	for row := range out.Len {
		for at := v.offsets[row]; at < v.offsets[row+1]; at++ {
			if !v.results.IsNull(int(at)) && v.results.Ints[at] != 0 {
				v.kept = append(v.kept, at)
			}
		}
		out.Offsets[row+1] = int32(len(v.kept))
	}
	for i, child := range out.Children {
		child.Gather(v.children[i], v.kept)
	}
}

// decidedBy gives decisive if any result is that, else NULL if any is NULL, else the opposite.
func decidedBy(decisive int64) func(*vector.Vector, *visited) {
	return func(out *vector.Vector, v *visited) {
		for row := range out.Len {
			answer, unknown := 1-decisive, false
			for at := int(v.offsets[row]); at < int(v.offsets[row+1]); at++ {
				if v.results.IsNull(at) {
					unknown = true
				} else if v.results.Ints[at] == decisive {
					answer = decisive
				}
			}
			if out.Ints[row] = answer; unknown && answer != decisive {
				out.SetNull(row)
			}
		}
	}
}

// foldKernel takes the first element of every row, then the second, and so on. Rows drop out as their arrays end.
func foldKernel(s *site) kernel {
	c, finished := newClosure(s, 2), vector.New(s.Type)
	var live, elements, going, ended, places []int32
	return func(out *vector.Vector, args []*vector.Vector, n int) (err error) {
		list, sums := args[0], args[1]
		live, places = append(live[:0], vector.AllRows(n)...), memory.Resize(places, n)
		finished.Reset(0)
		for step := int32(0); ; step++ {
			elements, going, ended = elements[:0], going[:0], ended[:0]
			for i, row := range live {
				if at := list.Offsets[row] + step; at < list.Offsets[row+1] && !list.IsNull(int(row)) {
					live[len(going)] = row
					elements, going = append(elements, at), append(going, int32(i))
				} else {
					places[row], ended = int32(finished.Len+len(ended)), append(ended, int32(i))
				}
			}
			finished.AppendRows(sums, ended)
			if live = live[:len(going)]; len(live) == 0 {
				break
			}
			// The sums are copied, since they may point into what the next step overwrites.
			c.params[0].Gather(sums.Clone(), going)
			c.params[1].Gather(list.Children[0], elements)
			if sums, err = c.eval(args[3:], live); err != nil {
				return err
			}
		}
		out.Gather(finished, places)
		inheritNulls(out, args[:1])
		return nil
	}
}

// placeholder stands for a lambda among a kernel's arguments.
func (s *scope) placeholder() *cell { return s.literal(logical.Null(types.Null)) }
