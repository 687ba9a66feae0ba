package sink

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

// nullPartition is Hive's folder name for NULL, and for an empty string too.
const nullPartition = "__HIVE_DEFAULT_PARTITION__"

// splitColumns returns the layout of a folder of a result's rows, and the positions of its partition columns.
func splitColumns(schema []types.Field, partitionBy []string) (l layout, keys []int, err error) {
	if err := checkDistinct(schema); err != nil {
		return l, nil, err
	}
	for _, name := range partitionBy {
		switch key := slices.IndexFunc(schema, func(f types.Field) bool { return strings.EqualFold(f.Name, name) }); {
		case key < 0:
			return l, nil, fmt.Errorf("cannot partition by %q: the result has no such column", name)
		case slices.Contains(keys, key):
			return l, nil, fmt.Errorf("cannot partition by %q: the name occurs twice", name)
		case strings.IndexAny(name, ".") == 0 || name == "":
			return l, nil, fmt.Errorf("cannot partition by %q: readers would pass over its folders; rename it with AS", name)
		case len(schema[key].Type.Fields) > 0 || schema[key].Type.Kind == types.KindBinary:
			return l, nil, fmt.Errorf("partitioning by %q, of type %s, is not supported", name, schema[key].Type)
		default:
			keys, l.partitionBy = append(keys, key), append(l.partitionBy, schema[key].Name)
		}
	}
	for i, f := range schema {
		if !slices.Contains(keys, i) {
			l.columns = append(l.columns, f)
		}
	}
	if len(l.columns) == 0 && len(keys) > 0 {
		return l, nil, errors.New("cannot partition by every column: the files would hold none")
	}
	return l, keys, nil
}

// partitionedFolder writes each row under the folders of its keys, in one file for each partition.
type partitionedFolder struct {
	*folder
	keys      []int
	prefixes  []string // each key's "name="
	isInteger []bool
	zone      *time.Location

	// A partition's number is the position of its folder in paths.
	paths   []string
	numbers map[string]int64
	spill   *spill.Dir
	grouper *grouper

	numbered    *vector.Vector
	path, value []byte
}

func newPartitionedFolder(f *folder, schema []types.Field, keys []int, names []string) (catalog.Writer, error) {
	speller, err := newScalarSpeller(f.options)
	if err != nil {
		return nil, err
	}
	p := &partitionedFolder{
		folder: f, keys: keys, zone: cmp.Or(speller.times.Zone, time.UTC),
		numbers: map[string]int64{}, numbered: vector.New(types.Int64), spill: spill.NewDir(f.options.Store.TempDir, nil),
	}
	for i, name := range names {
		p.isInteger = append(p.isInteger, schema[keys[i]].Type.IsIntegral())
		p.prefixes = append(p.prefixes, string(appendPathEscaped(nil, []byte(name)))+"=")
	}
	p.grouper = newGrouper(types.Of(f.columns), p.spill, func(number int64) (*file, error) { return f.newPart(p.paths[number]) })
	return p, nil
}

func (f *partitionedFolder) Write(b *vector.Batch) error {
	data, err := f.pick(b)
	if err != nil {
		return err
	}
	f.numbered.Reset(b.Len)
	number := int64(-1)
	for row := range b.Len {
		if f.path = f.appendFolder(f.path[:0], b, row); number < 0 || f.paths[number] != string(f.path) {
			number = f.numberOf(f.path)
		}
		f.numbered.Ints[row] = number
	}
	data.Cols = append(data.Cols, f.numbered)
	return f.grouper.add(data)
}

func (f *partitionedFolder) numberOf(path []byte) int64 {
	number, known := f.numbers[string(path)]
	if !known {
		number, f.paths = int64(len(f.paths)), append(f.paths, string(path))
		f.numbers[f.paths[number]] = number
	}
	return number
}

// appendFolder appends the path of a row's partition, which ends in a slash.
func (f *partitionedFolder) appendFolder(dst []byte, b *vector.Batch, row int) []byte {
	for i, key := range f.keys {
		f.value = spell.AppendCast(f.value[:0], b.Cols[key], row, f.zone)
		if b.Cols[key].IsNull(row) || len(f.value) == 0 {
			f.value = append(f.value[:0], nullPartition...)
		}
		dst = append(appendPathEscaped(append(dst, f.prefixes[i]...), f.value), '/')
	}
	return dst
}

// appendPathEscaped escapes what Hive does, and the few more characters that Windows forbids in a name.
// It also escapes the dot of "._COPYING_", since readers skip a name that ends so.
func appendPathEscaped(dst, name []byte) []byte {
	const hexDigits = "0123456789ABCDEF"
	for i, c := range name {
		if c < ' ' || c == '.' && string(name[i:]) == "._COPYING_" || strings.IndexByte("\"#%'*/:=?\\\x7f{[]^<>|", c) >= 0 {
			dst = append(dst, '%', hexDigits[c>>4], hexDigits[c&0xf])
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

func (f *partitionedFolder) Commit() error {
	defer f.Abort()
	if err := f.checkSpellings(); err != nil {
		return err
	}
	if err := f.grouper.finish(); err != nil {
		return err
	}
	return f.target.Commit()
}

// checkSpellings refuses to replace month=1 beside month=01, whose old rows would stay in the same partition.
func (f *partitionedFolder) checkSpellings() error {
	if f.options.Mode != catalog.OverwritePartitions {
		return nil
	}
	for _, file := range f.target.Files() {
		names := strings.Split(file.Below, "/")
		if len(names) <= len(f.keys) {
			continue
		}
		ours, respelled := "", false
		for i, name := range names[:len(f.keys)] {
			_, value, _ := strings.Cut(name, "=")
			if n, err := strconv.ParseInt(value, 10, 64); err == nil && f.isInteger[i] && strconv.FormatInt(n, 10) != value {
				value, respelled = strconv.FormatInt(n, 10), true
			}
			ours += f.prefixes[i] + value + "/"
		}
		if _, written := f.numbers[ours]; written && respelled {
			return fmt.Errorf("the new rows would go to %s and leave those of %s, which is read as the same partition: "+
				"give the column as a string with the folder's spelling, as lpad does", ours, file.Below)
		}
	}
	return nil
}

func (f *partitionedFolder) Abort() {
	f.grouper.abort()
	_ = f.spill.Close()
	f.target.Abort()
}
