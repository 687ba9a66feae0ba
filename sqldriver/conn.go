package sqldriver

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"

	"github.com/tenon-sql/tenon"
)

type conn struct {
	engine *tenon.Engine
	owner  bool
}

func (c conn) Close() error {
	if c.owner {
		return c.engine.Close()
	}
	return nil
}

func (c conn) Begin() (driver.Tx, error) { return nil, errors.New("transactions are not supported") }

// CheckNamedValue leaves each argument as it is, for the engine to convert.
func (c conn) CheckNamedValue(*driver.NamedValue) error { return nil }

// Prepare only keeps the text: a plan depends on the values of its parameters.
func (c conn) Prepare(script string) (driver.Stmt, error) { return statement{c.engine, script}, nil }

type statement struct {
	engine *tenon.Engine
	script string
}

func (s statement) Close() error  { return nil }
func (s statement) NumInput() int { return -1 }

func (s statement) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return driver.ResultNoRows, s.engine.Exec(ctx, s.script, arguments(args)...)
}

func (s statement) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	records, err := s.engine.Query(ctx, s.script, arguments(args)...)
	if err != nil {
		return nil, err
	}
	return newRows(records)
}

func (s statement) Exec(args []driver.Value) (driver.Result, error) {
	return s.ExecContext(context.Background(), unnamed(args))
}

func (s statement) Query(args []driver.Value) (driver.Rows, error) {
	return s.QueryContext(context.Background(), unnamed(args))
}

func unnamed(args []driver.Value) []driver.NamedValue {
	list := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		list[i].Value = arg
	}
	return list
}

func arguments(args []driver.NamedValue) []any {
	list := make([]any, len(args))
	for i, arg := range args {
		list[i] = sql.Named(arg.Name, arg.Value)
	}
	return list
}
