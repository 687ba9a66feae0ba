package meta

// PageKind says what a page holds.
type PageKind int

// The kinds of page that hold values.
const (
	DataPage       PageKind = 0
	DictionaryPage PageKind = 2
	DataPageV2     PageKind = 3
)

// Encoding says how values or levels are laid out.
type Encoding int

// The encodings.
const (
	Plain                Encoding = 0
	PlainDictionary      Encoding = 2
	RLE                  Encoding = 3
	BitPacked            Encoding = 4
	DeltaBinaryPacked    Encoding = 5
	DeltaLengthByteArray Encoding = 6
	DeltaByteArray       Encoding = 7
	RLEDictionary        Encoding = 8
	ByteStreamSplit      Encoding = 9
)

// PageHeader describes a page. Its statistics point into the bytes that it was parsed from.
type PageHeader struct {
	Kind                    PageKind
	PlainBytes, StoredBytes int
	Checksum                uint32
	HasChecksum             bool
	// Values counts NULLs and empty lists too.
	Values     int
	Encoding   Encoding
	Statistics Statistics

	// A DataPage says how its levels are encoded.
	DefinitionEncoding, RepetitionEncoding Encoding
	// A DataPageV2 has its levels in front and never compressed.
	DefinitionBytes, RepetitionBytes int
	Uncompressed                     bool
}

// Parse decodes the header at the start of data and returns its size.
func (h *PageHeader) Parse(data []byte) (int, error) {
	*h = PageHeader{}
	d := decoder{data: data}
	for f := (field{}); d.next(&f); {
		switch {
		case f.id == 1:
			h.Kind = PageKind(d.int(f.kind))
		case f.id == 2:
			h.PlainBytes = d.int(f.kind)
		case f.id == 3:
			h.StoredBytes = d.int(f.kind)
		case f.id == 4:
			h.Checksum, h.HasChecksum = uint32(d.int64(f.kind)), true
		case (f.id == 5 || f.id == 7) && f.kind == kindStruct:
			d.pageV1(h)
		case f.id == 8 && f.kind == kindStruct:
			d.pageV2(h)
		default:
			d.skip(f.kind)
		}
	}
	if min(h.PlainBytes, h.StoredBytes, h.Values, h.DefinitionBytes, h.RepetitionBytes) < 0 {
		d.fail(errMalformed)
	}
	return d.at, d.err
}

// pageV1 also reads a dictionary page's header, which starts with the same two fields.
func (d *decoder) pageV1(h *PageHeader) {
	for f := (field{}); d.next(&f); {
		switch f.id {
		case 1:
			h.Values = d.int(f.kind)
		case 2:
			h.Encoding = Encoding(d.int(f.kind))
		case 3:
			h.DefinitionEncoding = Encoding(d.int(f.kind))
		case 4:
			h.RepetitionEncoding = Encoding(d.int(f.kind))
		case 5:
			h.Statistics = d.statistics(f.kind)
		default:
			d.skip(f.kind)
		}
	}
}

func (d *decoder) pageV2(h *PageHeader) {
	for f := (field{}); d.next(&f); {
		switch f.id {
		case 1:
			h.Values = d.int(f.kind)
		case 4:
			h.Encoding = Encoding(d.int(f.kind))
		case 5:
			h.DefinitionBytes = d.int(f.kind)
		case 6:
			h.RepetitionBytes = d.int(f.kind)
		case 7:
			h.Uncompressed = !d.bool(f.kind)
		case 8:
			h.Statistics = d.statistics(f.kind)
		default:
			d.skip(f.kind)
		}
	}
}

// IndexedPage is what a chunk's page index says of one page.
type IndexedPage struct {
	FirstRow int64
	// AllNull says that the page has no Min and Max. Some writers set it, with Nulls at -1, for a page that has values.
	AllNull  bool
	Nulls    int64
	Min, Max []byte
}

// ParsePageIndex decodes a chunk's ColumnIndex and OffsetIndex structures.
func ParsePageIndex(columnIndex, offsetIndex []byte) ([]IndexedPage, error) {
	pages, err := parseOffsetIndex(offsetIndex)
	if err != nil {
		return nil, err
	}
	d := decoder{data: columnIndex}
	for f := (field{}); d.next(&f); {
		if f.id < 1 || f.id > 5 || f.id == 4 {
			d.skip(f.kind)
			continue
		}
		n, element := d.list(f.kind)
		if n != len(pages) {
			return nil, errMalformed
		}
		for i := range pages {
			switch f.id {
			case 1:
				pages[i].AllNull = d.int(element) == int(kindTrue)
			case 2:
				pages[i].Min = d.bytes(element)
			case 3:
				pages[i].Max = d.bytes(element)
			case 5:
				pages[i].Nulls = d.int64(element)
			}
		}
	}
	return pages, d.err
}

func parseOffsetIndex(data []byte) ([]IndexedPage, error) {
	var pages []IndexedPage
	d := &decoder{data: data}
	location := func() {
		var page IndexedPage
		for f := (field{}); d.next(&f); {
			if n := d.int64(f.kind); f.id == 3 {
				page.FirstRow = n
			}
		}
		if len(pages) == 0 && page.FirstRow != 0 || len(pages) > 0 && page.FirstRow < pages[len(pages)-1].FirstRow {
			d.fail(errMalformed)
		}
		pages = append(pages, page)
	}
	for f := (field{}); d.next(&f); {
		if f.id == 1 {
			d.structs(f.kind, location)
		} else {
			d.skip(f.kind)
		}
	}
	return pages, d.err
}
