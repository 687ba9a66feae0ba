package storage

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// cleanPath returns the form in which an edit's paths are compared.
func cleanPath(name string) (string, error) {
	if slices.Contains(strings.Split(filepath.ToSlash(name), "/"), "..") {
		return "", failure("change", name, errors.New("the path has .. in it"))
	}
	if name == "" || IsRemote(name) {
		return strings.TrimRight(name, "/"), nil
	}
	local, err := localPath(name)
	if err != nil {
		return "", failure("change", name, err)
	}
	return filepath.Abs(local)
}

// prepare checks an edit, and turns it into steps that are each one rename, and changes to objects.
func (c *commit) prepare(edit *Edit) (err error) {
	steps := slices.Clone(edit.steps)
	c.owned = edit.owned
	for i, step := range steps {
		var other error
		steps[i].from, err = cleanPath(step.from)
		if steps[i].to, other = cleanPath(step.to); cmp.Or(err, other) != nil {
			return cmp.Or(err, other)
		}
	}
	if err := c.guard(steps); err != nil {
		return err
	}
	filled, emptied := refilled(steps), map[string]bool{}
	for _, step := range steps {
		switch {
		case step.from == "" && IsRemote(step.to): // S3 has no folders
		case step.from == "":
			c.steps = append(c.steps, step)
		case step.to == "" && !IsRemote(step.from) && c.isKept(step.from, filled):
			emptied[step.from] = true
			err = c.empty(step.from)
		case step.to == "":
			err = c.delete(step.from)
		default:
			err = c.move(step, emptied[step.to])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// guard refuses steps that would harm a table with a log, a vital folder or the site itself.
func (c *commit) guard(steps []editStep) error {
	var vital vitalFolders
	var changed []string
	for _, step := range steps {
		for _, path := range []string{step.from, step.to} {
			if path == "" || isStaged(path) {
				continue
			}
			if c.isMetadata(path) {
				return failure("change", path, errors.New("the warehouse keeps its own files there"))
			}
			if log := TableLogNamed(filepath.ToSlash(path)); log != nil {
				return log.Refusal()
			}
			if step.from != "" || !isLocalFolder(path) {
				changed = append(changed, path[:max(1, strings.LastIndexAny(path, "/"+string(filepath.Separator)))])
			}
		}
		if step.from == "" || isStaged(step.from) || IsRemote(step.from) || !isLocalFolder(step.from) {
			continue
		}
		if vital == nil {
			vital = findVitalFolders()
			vital.add("the warehouse", c.metadata)
		}
		if err := vital.check(step.from); err != nil {
			return failure("remove", step.from, err)
		}
		if err := refuseLog(c.store.tableLogBelow(c.ctx, step.from, c.owned)); err != nil {
			return err
		}
	}
	slices.Sort(changed)
	return refuseLog(c.store.tableLogAround(c.ctx, worthProbing(slices.Compact(changed)), c.owned))
}

func refuseLog(log *TableLog, err error) error {
	if log != nil {
		return log.Refusal()
	}
	return err
}

// isKept reports whether a folder that is to be deleted is emptied instead. Of a link that is only deleted, only the link goes.
func (c *commit) isKept(folder string, filled map[string]bool) bool {
	info, err := os.Lstat(folder)
	return err == nil && (info.IsDir() || filled[folder]) && c.on.isAnchored(folder)
}

func (c *commit) empty(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if !isWorkFolder(entry.Name()) {
			c.steps = append(c.steps, editStep{from: filepath.Join(folder, entry.Name())})
		}
	}
	return failure("list", folder, err)
}

func (c *commit) delete(path string) error {
	if IsRemote(path) {
		return c.deleteObjects(path)
	}
	c.steps = append(c.steps, editStep{from: path})
	return nil
}

// move copies what no rename can carry. Into a folder that was emptied, it moves the entries one by one.
func (c *commit) move(step editStep, intoEmptied bool) error {
	there := filepath.Dir(step.to)
	if intoEmptied {
		there = step.to
	}
	if IsRemote(step.from) || IsRemote(step.to) || c.on.of(filepath.Dir(step.from)) != c.on.of(there) {
		files, err := c.store.everyFile(c.ctx, step.from)
		if err == nil && !isStaged(step.from) {
			err = c.delete(step.from)
		}
		if err != nil {
			return err
		}
		if IsRemote(step.to) {
			c.objects.add(files, step.to)
			return nil
		}
		if step.from, err = c.copyFor(step.to, files); err != nil {
			return err
		}
	}
	if !intoEmptied {
		c.steps = append(c.steps, step)
		return nil
	}
	entries, err := os.ReadDir(step.from)
	for _, entry := range entries {
		c.steps = append(c.steps, editStep{filepath.Join(step.from, entry.Name()), filepath.Join(step.to, entry.Name())})
	}
	if !isStaged(step.from) {
		c.steps = append(c.steps, editStep{from: step.from})
	}
	return failure("list", step.from, err)
}

// copyFor stages a copy of a file, or of a folder's files, on final's file system, and returns its path.
func (c *commit) copyFor(final string, files []File) (string, error) {
	const name = "copy"
	stage, err := c.newStage(final)
	if err != nil {
		return "", err
	}
	if len(files) == 0 {
		return stage.Path(name), c.store.makeFolder(stage.Path(name), os.ModePerm)
	}
	for _, file := range files {
		w, err := stage.Create(path.Join(name, file.Below))
		if err != nil {
			return "", err
		}
		source, err := file.Stream(c.ctx)
		if err == nil {
			_, err = io.Copy(w, source)
			err = cmp.Or(err, source.Close())
		}
		if err == nil {
			err = w.Commit()
		}
		if w.Abort(); err != nil {
			return "", err
		}
	}
	return stage.Path(name), nil
}

// everyLocalFile returns the file at a path, or those at any depth of a folder, hidden ones too.
func everyLocalFile(root string) (files []File, err error) {
	err = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil && !info.Mode().IsRegular() {
			err = fmt.Errorf("%s is not a plain file", name)
		}
		if err == nil {
			files = append(files, localFile(name, filepath.ToSlash(strings.TrimLeft(name[len(root):], string(filepath.Separator))), info))
		}
		return err
	})
	return files, err
}
