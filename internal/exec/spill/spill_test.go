package spill_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/exectest"
	"github.com/tenon-sql/tenon/internal/exec/spill"
	"github.com/tenon-sql/tenon/internal/exec/spill/faultfs"
	"github.com/tenon-sql/tenon/internal/logical"
)

func write(t *testing.T, dir *spill.Dir, b *vector.Batch) *spill.File {
	t.Helper()
	file, err := dir.Create(b.Types(), nil)
	if err == nil {
		err = file.Write(b)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func oneRow() *vector.Batch {
	return &vector.Batch{Cols: []*vector.Vector{vector.Of(types.Int64, types.IntValue(7))}, Len: 1}
}

func TestReadsBackWhatWasWritten(t *testing.T) {
	dir := spill.NewDir(t.TempDir(), nil)
	var buffer spill.Buffer
	exectest.Seeds(t, 100, func(t *testing.T, r *rand.Rand) {
		table := exectest.RandomTable(r, 1+r.IntN(100), exectest.RandomType(r), types.Array(exectest.RandomType(r)))
		all, view := vector.NewBatch(logical.TypesOf(table.Columns)), vector.NewBatch(logical.TypesOf(table.Columns))
		exectest.Fill(all, table.Rows)
		from := r.IntN(all.Len)
		view.Slice(all, from, all.Len)
		got, err := write(t, dir, view).ReadBlock(0, &buffer)
		if err != nil {
			t.Fatal(err)
		}
		exectest.ExpectSame(t, table.Columns, exectest.RowsOf(got), table.Rows[from:])
	})
	if err := dir.Close(); err != nil {
		t.Fatal(err)
	}
}

func TestLeavesNoFileBehind(t *testing.T) {
	parent := t.TempDir()
	file := write(t, spill.NewDir(parent, nil), oneRow())
	expectEmpty := func(when string) {
		if entries, err := os.ReadDir(parent); err != nil || len(entries) > 0 {
			t.Errorf("%s, the folder has %v (%v)", when, entries, err)
		}
	}
	if runtime.GOOS != "windows" {
		expectEmpty("if the process were killed")
	}
	if err := file.Close(); err != nil {
		t.Fatal(err)
	}
	expectEmpty("after Close")
}

func TestRefusesUseAfterClose(t *testing.T) {
	dir := spill.NewDir("", &faultfs.FS{})
	file := write(t, dir, oneRow())
	if err := errors.Join(file.Close(), file.Close(), dir.Close()); err != nil {
		t.Fatal(err)
	}
	_, readErr := file.ReadBlock(0, &spill.Buffer{})
	_, createErr := dir.Create(nil, nil)
	for _, err := range []error{readErr, createErr, file.Write(oneRow())} {
		if !errors.Is(err, spill.ErrClosed) {
			t.Errorf("got %v, want %v", err, spill.ErrClosed)
		}
	}
}

func TestFullDiskNamesTheFolder(t *testing.T) {
	file, err := spill.NewDir("/scratch", &faultfs.FS{Capacity: 1}).Create(oneRow().Types(), nil)
	if err == nil {
		err = file.Write(oneRow())
	}
	if !errors.Is(err, faultfs.ErrDiskFull) || !strings.Contains(err.Error(), "/scratch") {
		t.Errorf("got %v", err)
	}
}
