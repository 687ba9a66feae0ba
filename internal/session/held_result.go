package session

import (
	"context"
	"errors"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

// Hold computes the rows now and keeps them in a temporary file, so that later statements cannot change them.
// The result that it returns can be read until release is called.
func (r *Result) Hold(ctx context.Context) (held *Result, release func() error, err error) {
	dir := r.statement.session.newSpillDir()
	file, err := dir.Create(types.Of(r.Fields), nil)
	if err == nil {
		err = r.Read(ctx, file.Write)
	}
	if err != nil {
		return nil, nil, errors.Join(err, dir.Close())
	}
	held = r.statement.NewResult(r.Fields, func(ctx context.Context, emit func(*vector.Batch) error) error {
		var buffer spill.Buffer
		for i := range file.Blocks() {
			b, err := file.ReadBlock(i, &buffer)
			if err == nil {
				err = emit(b)
			}
			if err = errors.Join(err, ctx.Err()); err != nil {
				return err
			}
		}
		return nil
	})
	held.scope = r.scope
	return held, dir.Close, nil
}
