package storage

import (
	"context"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
)

// Refusal is the error for a plain write that would touch the log's table.
func (l *TableLog) Refusal() error {
	return fmt.Errorf("%s is %s, with its log in %s, and plain files would damage it: write somewhere else", l.Folder, l.Kind, l.Name)
}

// checkOutsideTables refuses a path that is in a table with a log, or that would start a log. A folder's ends in a slash.
func (s *Store) checkOutsideTables(ctx context.Context, path string) error {
	log, err := s.TableLogAround(ctx, path)
	if log == nil {
		log = TableLogNamed(filepath.ToSlash(path))
	}
	if log != nil {
		return log.Refusal()
	}
	return err
}

// vitalFolder is one that no write may replace.
type vitalFolder struct {
	role string
	info os.FileInfo
}

type vitalFolders []vitalFolder

// findVitalFolders returns the working folder, the home folder and the parents of both.
func findVitalFolders() (vital vitalFolders) {
	vital.add("the current folder", ".")
	if home, err := os.UserHomeDir(); err == nil {
		vital.add("your home folder", home)
	}
	if account, err := user.Current(); err == nil && account.HomeDir != "" {
		vital.add("your home folder", account.HomeDir)
	}
	return vital
}

// CheckRemovable refuses a folder that is or holds the working folder, the home folder or a warehouse.
func CheckRemovable(folder, warehouse string) error {
	vital := findVitalFolders()
	vital.add("the warehouse", warehouse)
	return failure("remove", folder, vital.check(folder))
}

// add takes in a folder and those above it.
func (v *vitalFolders) add(role, path string) {
	for _, folder := range foldersAround(path) {
		if info, err := os.Stat(folder); err == nil {
			*v = append(*v, vitalFolder{role, info})
		}
	}
}

// check goes by a folder's identity, since links, mounts and letter case give it many names.
func (v vitalFolders) check(folder string) error {
	info, err := os.Stat(folder)
	for _, vital := range v {
		if err == nil && os.SameFile(vital.info, info) {
			return fmt.Errorf("replacing it would delete %s", vital.role)
		}
	}
	return nil
}
