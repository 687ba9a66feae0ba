// Package meta decodes Parquet's metadata: footers, page headers and page indexes.
//
// Every query pays for its footers, so decoding is in place, and a column chunk is left as bytes until it is needed.
// The field numbers are those of parquet.thrift in apache/parquet-format.
package meta

// Footer describes a file. It points into the bytes that it was parsed from.
type Footer struct {
	// Schema is the tree of fields in depth-first order, starting with the root.
	Schema     []Element
	Groups     []RowGroup
	Properties map[string]string
	CreatedBy  string
	// Rows should be the sum of the groups' rows.
	Rows int64
	// Orders says how each leaf's Statistics.Min and Max were compared. It is empty if the writer did not say.
	Orders []Order

	data []byte
}

// Order is a way to compare values, numbered as the members of the ColumnOrder union.
type Order int

// TypeOrder is the order that the format defines for each logical type.
const TypeOrder Order = 1

// The types of the required fields that the reader relies on, by field number.
var (
	footerFields = []kind{2: kindList, 3: kindInt64, 4: kindList}
	groupFields  = []kind{1: kindList, 3: kindInt64}
	columnFields = []kind{1: kindInt32, 4: kindInt32, 5: kindInt64, 7: kindInt64, 9: kindInt64}
)

// RowGroup is a run of rows with a chunk for each leaf of the schema.
type RowGroup struct {
	// PlainBytes is the size of all the chunks without compression.
	Rows, PlainBytes int64
	// chunks holds where in the footer each chunk's description starts.
	chunks []uint32
}

// Chunk describes one column of one row group.
type Chunk struct {
	Type  Type
	Codec int
	// Values counts NULLs and empty lists too.
	Values int64
	// Pages is where the chunk lies in the file. PlainBytes is its size without compression.
	Pages      Extent
	PlainBytes int64
	// DictionaryBytes is the stored size of the dictionary page, or 0 if it is not known to have one.
	DictionaryBytes int64
	Statistics      Statistics
	// ColumnIndex and OffsetIndex are empty if the file has no page index.
	ColumnIndex, OffsetIndex Extent
	// External and Encrypted say that the pages are in another file, or cannot be read without a key.
	External, Encrypted bool
}

// Extent is a range of a file's bytes.
type Extent struct{ Offset, Size int64 }

// Statistics describes the values of a chunk or a page. Bounds are plain-encoded, and nil if unknown.
type Statistics struct {
	Min, Max []byte
	// SignedMin and SignedMax are from old writers, which compared every type as signed numbers or signed bytes.
	SignedMin, SignedMax []byte
	Nulls, Distinct      int64
	KnowsNulls           bool
}

// ParseFooter decodes a FileMetaData structure.
func ParseFooter(data []byte) (*Footer, error) {
	footer := &Footer{data: data, Properties: map[string]string{}}
	d := &decoder{data: data}
	var had presence
	for f := (field{}); d.next(&f); {
		switch had.note(f, footerFields); f.id {
		case 2:
			d.structs(f.kind, func() { footer.Schema = append(footer.Schema, d.element()) })
		case 3:
			footer.Rows = d.int64(f.kind)
		case 4:
			d.structs(f.kind, func() { footer.Groups = append(footer.Groups, d.rowGroup()) })
		case 5:
			d.structs(f.kind, func() { d.property(footer.Properties) })
		case 6:
			footer.CreatedBy = string(d.bytes(f.kind))
		case 7:
			d.structs(f.kind, func() { footer.Orders = append(footer.Orders, d.order()) })
		default:
			d.skip(f.kind)
		}
	}
	d.require(had, footerFields)
	return footer, d.err
}

func (d *decoder) order() (order Order) {
	for member := (field{}); d.next(&member); d.skip(member.kind) {
		order = Order(member.id)
	}
	return order
}

func (d *decoder) property(into map[string]string) {
	var key, value []byte
	for f := (field{}); d.next(&f); {
		switch f.id {
		case 1:
			key = d.bytes(f.kind)
		case 2:
			value = d.bytes(f.kind)
		default:
			d.skip(f.kind)
		}
	}
	into[string(key)] = string(value)
}

func (d *decoder) rowGroup() (group RowGroup) {
	var had presence
	for f := (field{}); d.next(&f); {
		switch had.note(f, groupFields); f.id {
		case 1:
			n, element := d.list(f.kind)
			group.chunks = make([]uint32, n)
			for i := range group.chunks {
				group.chunks[i] = uint32(d.at)
				d.skip(element)
			}
		case 2:
			group.PlainBytes = d.int64(f.kind)
		case 3:
			group.Rows = d.int64(f.kind)
		default:
			d.skip(f.kind)
		}
	}
	d.require(had, groupFields)
	return group
}

// Chunks returns the number of chunks.
func (g RowGroup) Chunks() int { return len(g.chunks) }

// Chunk decodes the description of one chunk.
func (footer *Footer) Chunk(group, leaf int) (Chunk, error) {
	var c Chunk
	d := decoder{data: footer.data, at: int(footer.Groups[group].chunks[leaf])}
	for f := (field{}); d.next(&f); {
		switch f.id {
		case 1:
			c.External = len(d.bytes(f.kind)) > 0
		case 3:
			if d.enter(f.kind) {
				d.columnMetadata(&c)
			}
		case 4:
			c.OffsetIndex.Offset = d.int64(f.kind)
		case 5:
			c.OffsetIndex.Size = d.int64(f.kind)
		case 6:
			c.ColumnIndex.Offset = d.int64(f.kind)
		case 7:
			c.ColumnIndex.Size = d.int64(f.kind)
		default:
			c.Encrypted = c.Encrypted || f.id == 8
			d.skip(f.kind)
		}
	}
	return c, d.err
}

func (d *decoder) columnMetadata(c *Chunk) {
	var dictionaryOffset int64
	var had presence
	for f := (field{}); d.next(&f); {
		switch had.note(f, columnFields); f.id {
		case 1:
			c.Type = Type(d.int(f.kind))
		case 4:
			c.Codec = d.int(f.kind)
		case 5:
			c.Values = d.int64(f.kind)
		case 6:
			c.PlainBytes = d.int64(f.kind)
		case 7:
			c.Pages.Size = d.int64(f.kind)
		case 9:
			c.Pages.Offset = d.int64(f.kind)
		case 11:
			dictionaryOffset = d.int64(f.kind)
		case 12:
			c.Statistics = d.statistics(f.kind)
		default:
			d.skip(f.kind)
		}
	}
	d.require(had, columnFields)
	// Some writers put 0 for "no dictionary".
	if dictionaryOffset > 0 && dictionaryOffset < c.Pages.Offset {
		c.DictionaryBytes, c.Pages.Offset = c.Pages.Offset-dictionaryOffset, dictionaryOffset
	}
}

func (d *decoder) statistics(k kind) (s Statistics) {
	if !d.enter(k) {
		return s
	}
	for f := (field{}); d.next(&f); {
		switch f.id {
		case 1:
			s.SignedMax = d.bytes(f.kind)
		case 2:
			s.SignedMin = d.bytes(f.kind)
		case 3:
			s.Nulls = d.int64(f.kind)
			s.KnowsNulls = s.Nulls >= 0
		case 4:
			s.Distinct = d.int64(f.kind)
		case 5:
			s.Max = d.bytes(f.kind)
		case 6:
			s.Min = d.bytes(f.kind)
		default:
			d.skip(f.kind)
		}
	}
	return s
}
