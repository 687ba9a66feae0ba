package txlog

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

const (
	// filesAtOnce is how many of a log's files are fetched together.
	filesAtOnce = 32
	// longestAction is far beyond the schema of any real table.
	longestAction = 256 << 20
)

// readAll reads some items at a time, and passes on the results in order.
func readAll[Item, Result any](ctx context.Context, items []Item, read func(context.Context, Item) (Result, error), use func(Result) error) error {
	for some := range slices.Chunk(items, filesAtOnce) {
		if err := ctx.Err(); err != nil {
			return err
		}
		results, errs := make([]Result, len(some)), make([]error, len(some))
		var group sync.WaitGroup
		for i, item := range some[1:] {
			group.Go(func() { results[i+1], errs[i+1] = read(ctx, item) })
		}
		results[0], errs[0] = read(ctx, some[0])
		group.Wait()
		for i, result := range results {
			if errs[i] != nil {
				return errs[i]
			} else if err := use(result); err != nil {
				return err
			}
		}
	}
	return nil
}

func readCommits(ctx context.Context, files []commitFile, use func(Commit) error) error {
	return readAll(ctx, files, func(ctx context.Context, file commitFile) (Commit, error) {
		actions, err := readJSON(ctx, file.File)
		return Commit{file.version, file.Modified, actions}, err
	}, use)
}

func readJSON(ctx context.Context, file storage.File) (actions []Action, err error) {
	err = eachLine(ctx, file, func(line []byte) (bool, error) {
		actions = append(actions, Action{})
		return true, json.Unmarshal(line, &actions[len(actions)-1])
	})
	if err == nil && len(actions) == 0 {
		err = fmt.Errorf("%s is damaged: it is empty", file.Path)
	}
	return actions, err
}

// readCommitInfo returns an empty one for a commit that has none.
func readCommitInfo(ctx context.Context, file storage.File) (CommitInfo, error) {
	var action Action
	err := eachLine(ctx, file, func(line []byte) (_ bool, err error) {
		if bytes.Contains(line, []byte(`"commitInfo"`)) {
			err = json.Unmarshal(line, &action)
		}
		return action.CommitInfo == nil, err
	})
	if action.CommitInfo == nil {
		return CommitInfo{}, err
	}
	return *action.CommitInfo, err
}

// eachLine visits the lines that are not blank, while visit asks for more.
func eachLine(ctx context.Context, file storage.File, visit func(line []byte) (more bool, err error)) (err error) {
	stream, err := file.Stream(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stream.Close()) }()
	lines := bufio.NewScanner(stream)
	lines.Buffer(make([]byte, min(file.Size+1, bufio.MaxScanTokenSize)), longestAction)
	for number := 1; lines.Scan() && lines.Err() == nil; number++ {
		line := bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if more, err := visit(line); err != nil {
			return fmt.Errorf("%s is damaged: line %d: %w", file.Path, number, err)
		} else if !more || ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%s is damaged: a line is longer than %d MiB", file.Path, longestAction>>20)
	}
	return lines.Err()
}
