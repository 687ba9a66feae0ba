package iceberg

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/avro"
)

// The states of a manifest's entry.
const (
	existingStatus = iota
	addedStatus
	deletedStatus
)

// What a file holds.
const (
	dataContent = iota
	positionContent
	equalityContent
)

// unknownSequence is that of a file whose manifest should have given it.
const unknownSequence = -1

// entryRecord is a row of a manifest.
type entryRecord struct {
	Status   int32      `avro:"status"`
	Sequence *int64     `avro:"sequence_number"`
	File     fileRecord `avro:"data_file"`
}

type fileRecord struct {
	Content     int32            `avro:"content"`
	Path        string           `avro:"file_path"`
	Format      string           `avro:"file_format"`
	Partition   avro.ArrayRecord `avro:"partition"`
	Rows        int64            `avro:"record_count"`
	Size        int64            `avro:"file_size_in_bytes"`
	Nulls       []countRecord    `avro:"null_value_counts"`
	NaNs        []countRecord    `avro:"nan_value_counts"`
	Lower       []boundRecord    `avro:"lower_bounds"`
	Upper       []boundRecord    `avro:"upper_bounds"`
	KeyMetadata []byte           `avro:"key_metadata"`
	EqualityIDs []int32          `avro:"equality_ids"`
	Referenced  string           `avro:"referenced_data_file"`
}

type countRecord struct {
	ID    int32 `avro:"key"`
	Count int64 `avro:"value"`
}

type boundRecord struct {
	ID    int32  `avro:"key"`
	Value []byte `avro:"value"`
}

// file is a data file or a delete file.
type file struct {
	// recorded is the name by which position deletes know the file, and path is where it is.
	recorded, path       string
	size, rows, sequence int64
	content              int32
	partition            *partition
	metrics              metrics
	// equalityIDs are the fields that an equality delete file compares, in ascending order.
	equalityIDs []int32
	// referenced is set if a position delete file is known to name only one data file.
	referenced string
}

func (t *table) readManifest(f *avroFile, manifest manifestRecord) (files []*file, err error) {
	if err := f.schema.require(0, 2, 100, 101, partitionFieldID, 103, 104); err != nil {
		return nil, err
	}
	if manifest.Length == unlisted {
		id, err := strconv.ParseInt(cmp.Or(f.properties["partition-spec-id"], "0"), 10, 32)
		if manifest.SpecID = int32(id); err != nil {
			return nil, damaged(err)
		}
	}
	spec := t.partitionSpec(manifest.SpecID)
	if spec == nil {
		return nil, fmt.Errorf("its partition spec, %d, is not in the table's metadata", manifest.SpecID)
	}
	partitions, err := newPartitionDecoder(spec, f.schema.partition)
	if err != nil {
		return nil, err
	}
	var packer metricsPacker
	err = eachRecord(f, func(entry *entryRecord) (err error) {
		if entry.Status == deletedStatus {
			return nil
		}
		live, err := t.fileOf(entry, manifest.Sequence)
		if err == nil {
			live.partition, err = partitions.decode(entry.File.Partition)
		}
		if err != nil {
			return fmt.Errorf("file %s: %w", entry.File.Path, err)
		}
		if live.content == dataContent {
			live.metrics = packer.pack(&entry.File)
		}
		files = append(files, live)
		return nil
	})
	return files, err
}

func (t *table) fileOf(entry *entryRecord, manifestSequence int64) (_ *file, err error) {
	r := &entry.File
	switch {
	case entry.Status != existingStatus && entry.Status != addedStatus:
		return nil, fmt.Errorf("its status, %d, is unknown", entry.Status)
	case r.Content < dataContent || r.Content > equalityContent:
		return nil, fmt.Errorf("its content, %d, is unknown", r.Content)
	case !strings.EqualFold(r.Format, "parquet"):
		return nil, fmt.Errorf("its format is %s, and only Parquet is supported", r.Format)
	case len(r.KeyMetadata) > 0:
		return nil, errEncrypted
	case r.Content == equalityContent && len(r.EqualityIDs) == 0:
		return nil, errors.New("it has equality deletes but no equality_ids")
	}
	f := &file{recorded: strings.Clone(r.Path), size: r.Size, rows: r.Rows, content: r.Content, sequence: unknownSequence}
	if entry.Sequence != nil {
		f.sequence = *entry.Sequence
	} else if entry.Status == addedStatus || manifestSequence == 0 {
		f.sequence = manifestSequence
	}
	switch r.Content {
	case equalityContent:
		f.equalityIDs = slices.Compact(slices.Sorted(slices.Values(r.EqualityIDs)))
	case positionContent:
		f.referenced = strings.Clone(cmp.Or(r.Referenced, r.onlyValue(pathFieldID)))
	}
	f.path, err = t.place.find(f.recorded)
	return f, err
}

// onlyValue returns a string field's value if its two bounds are the same.
func (r *fileRecord) onlyValue(id int32) string {
	isField := func(b boundRecord) bool { return b.ID == id }
	lower, upper := slices.IndexFunc(r.Lower, isField), slices.IndexFunc(r.Upper, isField)
	if lower < 0 || upper < 0 || string(r.Lower[lower].Value) != string(r.Upper[upper].Value) {
		return ""
	}
	return string(r.Lower[lower].Value)
}
