package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

// The versions from which a protocol lists its features.
const listingReader, listingWriter = 3, 7

// Table is the part of a table's metadata that may call for features.
type Table struct {
	Config  Config
	Columns []types.Field
}

// support is how far Tenon writes a table that has a feature.
type support uint8

const (
	never support = iota
	whileUnused
	always
)

type feature struct {
	name string
	// reader and writer are the least versions that have it.
	reader, writer int
	support        support
	// isUsed is nil for a feature that only the protocol shows.
	isUsed func(Table) bool
}

func enabledBy(key string) func(Table) bool {
	return func(t Table) bool { return t.Config.Bool(key, false) }
}

func markedBy(start string) func(Table) bool {
	return func(t Table) bool {
		return t.hasField(func(f types.Field) bool {
			return strings.Contains(string(f.Metadata), `"`+start) && hasMember(f.Metadata, start)
		})
	}
}

func (t Table) hasField(test func(types.Field) bool) bool {
	return types.Struct(t.Columns...).Holds(func(t types.Type) bool { return slices.ContainsFunc(t.Fields, test) })
}

func features() []feature {
	return []feature{
		{"appendOnly", 1, 2, always, enabledBy(AppendOnly)},
		{"invariants", 1, 2, always, func(t Table) bool {
			return markedBy("delta.invariants")(t) || t.hasField(func(f types.Field) bool { return f.NotNull })
		}},
		{"checkConstraints", 1, 3, always, func(t Table) bool { return t.Config.hasConstraints() }},
		{"changeDataFeed", 1, 4, always, func(t Table) bool { return t.Config.HasChangeFeed() }},
		{"generatedColumns", 1, 4, whileUnused, markedBy("delta.generationExpression")},
		{"columnMapping", 2, 5, always, func(t Table) bool { return t.Config.MapsColumns() }},
		{"identityColumns", 1, 6, whileUnused, markedBy("delta.identity.")},
		{"allowColumnDefaults", 1, 7, always, nil},
		{"checkpointProtection", 1, 7, always, nil}, // it binds only those who clean up the log
		{"deletionVectors", 3, 7, always, enabledBy("delta.enableDeletionVectors")},
		{"domainMetadata", 1, 7, always, nil},
		{"icebergCompatV1", 1, 7, whileUnused, enabledBy("delta.enableIcebergCompatV1")},
		{"icebergCompatV2", 1, 7, whileUnused, enabledBy("delta.enableIcebergCompatV2")},
		{"inCommitTimestamp", 1, 7, always, enabledBy(CommitTimestamps)},
		{"rowTracking", 1, 7, never, enabledBy("delta.enableRowTracking")},
		{"timestampNtz", 3, 7, always, func(t Table) bool {
			return t.hasField(func(f types.Field) bool { return f.Type.Kind == types.KindTimestampNTZ })
		}},
		{"typeWidening", 3, 7, always, enabledBy("delta.enableTypeWidening")},
		{"typeWidening-preview", 3, 7, always, nil},
		{"v2Checkpoint", 3, 7, always, func(t Table) bool { return t.Config.HasV2Checkpoints() }},
		{"vacuumProtocolCheck", 3, 7, always, nil},
		{"variantShredding", 3, 7, always, nil},
		{"variantShredding-preview", 3, 7, always, nil},
		{"variantType", 3, 7, always, func(t Table) bool { return types.Struct(t.Columns...).HasVariant() }},
		{"variantType-preview", 3, 7, always, nil},
	}
}

// featureNamed returns one that is never supported for a name that it does not know.
func featureNamed(name string) feature {
	for _, f := range features() {
		if strings.EqualFold(f.name, name) {
			return f
		}
	}
	return feature{name: name, reader: 1, writer: listingWriter}
}

func (f feature) isUsedBy(t Table) bool { return f.isUsed != nil && f.isUsed(t) }

// CheckWritable names what a writer of the table needs and Tenon lacks.
func (t Table) CheckWritable(p txlog.Protocol) error {
	if p.MinWriterVersion < 1 || p.MinWriterVersion > listingWriter {
		return fmt.Errorf("it needs writer version %d, and Tenon writes versions 1 to %d", p.MinWriterVersion, listingWriter)
	}
	var lacking []string
	for _, f := range features() {
		if f.support != always && f.isUsedBy(t) {
			lacking = append(lacking, f.name)
		}
	}
	for _, name := range p.WriterFeatures {
		if featureNamed(name).support == never && !slices.Contains(lacking, name) {
			lacking = append(lacking, name)
		}
	}
	switch {
	case len(lacking) > 0:
		return diag.DeltaUnsupportedFeaturesForWrite.With(lacking).Errorf("it needs writer features that Tenon lacks: %s", strings.Join(lacking, ", "))
	case t.Config.Bool(symlinkManifests, false):
		return fmt.Errorf("%s asks for manifests beside the log, which Tenon does not write", symlinkManifests)
	case t.Config[universalFormats] != "":
		return fmt.Errorf("%s asks for the logs of other formats, which Tenon does not write", universalFormats)
	}
	return nil
}

// Supports reports whether a protocol has a feature, by its list or by its versions.
func Supports(p txlog.Protocol, name string) bool {
	if p.MinWriterVersion >= listingWriter {
		return p.Has(name)
	}
	f := featureNamed(name)
	return p.MinWriterVersion >= f.writer && p.MinReaderVersion >= f.reader
}

// Features lists in order all that a protocol has, by its lists or by its versions.
func Features(p txlog.Protocol) []string {
	names := slices.Concat(p.ReaderFeatures, p.WriterFeatures)
	for _, f := range features() {
		if Supports(p, f.name) {
			names = append(names, f.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Protocol returns the lowest that has all of the current one, all that was asked for, and all that the table uses.
func (t Table) Protocol(current, asked txlog.Protocol) txlog.Protocol {
	next := current
	next.MinReaderVersion = max(current.MinReaderVersion, asked.MinReaderVersion)
	if next.MinWriterVersion = max(current.MinWriterVersion, asked.MinWriterVersion); next.MinWriterVersion >= listingWriter {
		next.MinWriterVersion = current.MinWriterVersion
	}
	legacy, added := next, slices.Clone(asked.WriterFeatures)
	for _, f := range features() {
		if f.isUsedBy(t) && !current.Has(f.name+"-preview") {
			added = append(added, f.name)
		}
	}
	added = slices.DeleteFunc(added, func(name string) bool { return Supports(current, name) })
	next.MinWriterVersion = max(next.MinWriterVersion, asked.MinWriterVersion)
	for _, name := range added {
		f := featureNamed(name)
		next.MinReaderVersion, next.MinWriterVersion = max(next.MinReaderVersion, f.reader), max(next.MinWriterVersion, f.writer)
	}
	if next.MinReaderVersion >= listingReader {
		next.MinWriterVersion = listingWriter
	} else if next.MinReaderVersion > current.MinReaderVersion {
		next.MinWriterVersion = max(next.MinWriterVersion, featureNamed("columnMapping").writer) // for which reader version 2 stands
	}
	if next.MinWriterVersion < listingWriter {
		return next
	}
	for _, f := range features() {
		if Supports(legacy, f.name) {
			added = append(added, f.name)
		}
	}
	return listing(next, added)
}

// listing adds features to the lists that a protocol's versions call for.
func listing(p txlog.Protocol, names []string) txlog.Protocol {
	if p.WriterFeatures = append([]string{}, p.WriterFeatures...); p.MinReaderVersion >= listingReader {
		p.ReaderFeatures = append([]string{}, p.ReaderFeatures...)
	}
	for _, name := range names {
		if !slices.Contains(p.WriterFeatures, name) {
			p.WriterFeatures = append(p.WriterFeatures, name)
		}
		if p.MinReaderVersion >= listingReader && featureNamed(name).reader > 1 && !slices.Contains(p.ReaderFeatures, name) {
			p.ReaderFeatures = append(p.ReaderFeatures, name)
		}
	}
	return p
}
