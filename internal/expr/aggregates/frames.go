package aggregates

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Frame is the positions from Start up to End.
type Frame struct{ Start, End int }

// Len returns the number of rows.
func (f Frame) Len() int { return f.End - f.Start }

// Sequence is the rows that frames move over.
type Sequence struct {
	Len, BatchRows int
	// Account, Afford and NewSorter are the query's means of keeping within its memory.
	Account   *memory.Account
	Afford    func(what string, bytes int64) error
	NewSorter func([]types.Type, vector.Order) Sorter
	// Read returns the arguments of the first rows of a frame: at least one, and no more than a batch holds.
	// They last until the next call.
	Read func(Frame) (*vector.Batch, error)
}

// Follower computes a holistic function over frames of a sequence, neither end of which ever moves back.
type Follower interface {
	// Compute makes out the results of the first frames: at least one, and as many as are small together.
	// They last until the next call.
	Compute(frames []Frame, out *vector.Vector) error
}

// Follow returns a follower for a holistic function. disjoint says that frames are equal or have no row in common.
func (r *Reducer) Follow(s *Sequence, disjoint bool) Follower {
	if r.follow == nil || disjoint && r.evicts {
		return &rereader{Sequence: s, reducer: r}
	}
	return r.follow(s)
}

// frameTooLarge fails if what one frame needs is beyond the memory limit.
func (s *Sequence) frameTooLarge(bytes int64) error {
	return s.Afford("the frame of a window function", bytes)
}

// rereadRows is about how many rows a rereader takes at once.
const rereadRows = 64 << 10

// rereader reads each frame afresh. Unlike the other followers it can keep a frame on disk.
type rereader struct {
	*Sequence
	reducer *Reducer
	last    Frame
	result  *vector.Vector // of last
	groups  []int32
	sorter  Sorter
}

func (r *rereader) Compute(frames []Frame, out *vector.Vector) (err error) {
	if r.result != nil && frames[0] == r.last {
		out.Gather(r.result, vector.AllRows(1))
		return nil
	}
	defer func() {
		if r.sorter != nil {
			err, r.sorter = errors.Join(err, r.sorter.Close()), nil
		}
	}()
	state, done := r.reducer.New(), 0
	for rows := 0; done < len(frames) && r.sorter == nil; done++ {
		if rows += frames[done].Len(); done > 0 && rows > rereadRows {
			break
		}
		if whole, err := r.read(state, done, frames[done]); err != nil {
			return err
		} else if !whole {
			break
		}
	}
	if err := r.reducer.Finish(state, vector.AllRows(done), out); err != nil {
		return err
	}
	r.last, r.result = frames[done-1], vector.New(out.Type)
	r.result.AppendRows(out, []int32{int32(done - 1)})
	return nil
}

// read adds a frame as a group. It gives up on one that outgrows the allowance, unless that is the first.
func (r *rereader) read(state State, group int, frame Frame) (whole bool, err error) {
	state.Grow(group + 1)
	for frame.Len() > 0 {
		args, err := r.Read(frame)
		if err != nil {
			return false, err
		}
		r.groups = memory.Resize(r.groups, args.Len)
		for i := range r.groups {
			r.groups[i] = int32(group)
		}
		state.Update(r.groups, args.Cols)
		frame.Start += args.Len
		switch {
		case state.Bytes() <= r.Account.Allowance()/2:
		case group > 0:
			return false, nil
		case r.reducer.evicts:
			err = state.(Evictor).Evict(r.newSorter)
		default:
			err = r.frameTooLarge(state.Bytes())
		}
		if err != nil {
			return false, err
		}
	}
	return true, nil
}

func (r *rereader) newSorter(columns []types.Type, order vector.Order) Sorter {
	r.sorter = r.NewSorter(columns, order)
	return r.sorter
}
