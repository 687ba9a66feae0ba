// Package conf holds a session's settings under Spark's names, defaults and units.
package conf

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/base/features"
	"github.com/tenon-sql/tenon/joinselect"
)

// Rules names the planner whose choices are made.
type Rules = joinselect.Rules

// The rule sets.
const (
	Spark41 = joinselect.Spark41
	Spark35 = joinselect.Spark35
	Spark24 = joinselect.Spark24
	Auto    = joinselect.Auto
)

// Settings is a plain value: a copy shares nothing that can change.
type Settings struct {
	// Settings holds Rules and all that join selection reads, and is what joinselect.Decide takes.
	joinselect.Settings
	Parsing
	Binding
	Tables
	Inspection
	Functions
	Output
	Shuffles
	ShuffleFiles
	Costs

	ANSI          bool
	Zone          *time.Location
	CaseSensitive bool
	MergeSchema   bool
	// BinaryAsString reads Parquet's bytes with no annotation as strings, unless Spark wrote the file.
	BinaryAsString bool
	// IgnoreMissingFiles passes over a file that is deleted between its listing and its scan.
	IgnoreMissingFiles bool
	// Substitute is false if ${name} is plain text.
	Substitute bool
	// InferPartitionTypes is false if the values in the names of partition folders are all strings.
	InferPartitionTypes bool
	// DynamicOverwrite makes an overwrite replace only the partitions that it has rows for.
	DynamicOverwrite bool
	// Database is the current one, as USE spelled it, and Resolving the one in which a name of one part is sought.
	// They differ in a view, which keeps the second.
	Database, Resolving string
	// Now is when the statement started, so that current_timestamp is one value in it. Zero means the clock.
	Now time.Time

	// Context, if set, ends the statement's long function calls when it is cancelled.
	Context context.Context
	// Budget is the bytes that the statement's operators may hold, and Workers the goroutines that share them.
	// They bound the values that functions make. Zero means that they are not known.
	Budget, Workers int64
	// LegacySizeOfNull makes size(NULL) -1 when ANSI is off.
	LegacySizeOfNull bool
	// AllowPrecisionLoss lets decimal arithmetic give up digits after the point to keep those before it.
	AllowPrecisionLoss bool
	// FileCompressionFactor scales a table's file bytes into its estimated size.
	FileCompressionFactor float64
	// DefaultSize is the estimate of a table whose size Spark does not know.
	DefaultSize int64
	// ConstraintPropagation lets the optimiser infer filters.
	ConstraintPropagation bool
	// CrossJoins is false if a join with no condition must be written as CROSS JOIN.
	CrossJoins bool
	// LegacyScalarCount and LegacyExistsCount bring back the wrong counts over empty groups
	// that older versions of Spark gave in correlated subqueries.
	LegacyScalarCount, LegacyExistsCount bool
	// LegacyNullInEmpty makes NULL IN (no rows) NULL in place of false. Unset, it holds whenever ANSI does not.
	LegacyNullInEmpty *bool

	// SkewJoin says whether Spark would split a partition that is over both SkewFactor times
	// the median and SkewThreshold bytes.
	SkewJoin      bool
	SkewFactor    float64
	SkewThreshold int64
}

// Default returns Spark 4.1's defaults.
func Default() Settings {
	return Settings{
		Settings:              joinselect.DefaultSettings(),
		Inspection:            defaultInspection,
		Binding:               defaultBinding,
		Tables:                defaultTables,
		Shuffles:              defaultShuffles,
		Costs:                 defaultCosts,
		Database:              "default",
		Resolving:             "default",
		ANSI:                  true,
		Zone:                  time.Local,
		Substitute:            true,
		InferPartitionTypes:   true,
		LegacySizeOfNull:      true,
		AllowPrecisionLoss:    true,
		FileCompressionFactor: 1,
		DefaultSize:           math.MaxInt64,
		ConstraintPropagation: true,
		CrossJoins:            true,
		SkewJoin:              true,
		SkewFactor:            5,
		SkewThreshold:         256 << 20,
	}
}

// InStatementOf returns s for use within a statement that has other settings, as a view's are used.
func (s Settings) InStatementOf(statement *Settings) *Settings {
	s.Now, s.Context, s.Budget, s.Workers = statement.Now, statement.Context, statement.Budget, statement.Workers
	s.Rules, s.Database = statement.Rules, statement.Database
	// Spark reads these only when the query runs.
	s.TimeParser, s.LastKeyWins, s.TruncateSplit = statement.TimeParser, statement.LastKeyWins, statement.TruncateSplit
	s.BracketedCasts, s.KeepJSONNulls = statement.BracketedCasts, statement.KeepJSONNulls
	s.RecursionLevels, s.RecursionRows = statement.RecursionLevels, statement.RecursionRows
	return &s
}

// Set changes a setting. It reports false, and no error, for a key that Tenon does not use.
// After an error the setting keeps its value.
func (s *Settings) Set(key, value string) (known bool, err error) {
	f, known := s.find(key)
	if !known {
		return false, nil
	}
	if err := f.set(strings.TrimSpace(value)); err != nil {
		return true, diag.InvalidConfValue.With(value, key).Errorf("invalid value for %s: %w", key, err)
	}
	return true, nil
}

// Get returns a setting's value in a form that Set and Spark both read.
func (s *Settings) Get(key string) (value string, known bool) {
	f, known := s.find(key)
	if !known {
		return "", false
	}
	return f.get(), true
}

// Reset restores a setting's default.
func (s *Settings) Reset(key string) (known bool) {
	f, known := s.find(key)
	if known {
		f.reset()
	}
	return known
}

// Entry is one setting in a listing.
type Entry struct {
	Key, Value, Meaning string
	// Changed says that the value is not the default.
	Changed bool
}

// List returns every setting, ordered by key.
func (s *Settings) List() []Entry {
	var entries []Entry
	for _, f := range s.fields() {
		entries = append(entries, Entry{Key: f.key, Value: f.get(), Meaning: f.meaning, Changed: f.changed()})
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Key, b.Key) })
	return entries
}

func (s *Settings) find(key string) (field, bool) {
	for _, f := range s.fields() {
		if f.key == key {
			return f, true
		}
	}
	return field{}, false
}

// Features returns what the version of Spark that the rules follow can do.
func (s *Settings) Features() *features.Set { return features.Of(s.Rules) }
