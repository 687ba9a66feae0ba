package parquet

import (
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/parquet/codec"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
	"github.com/tenon-sql/tenon/internal/table/parquet/packed"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const (
	// sizeShortfall allows for early versions of parquet-mr, which left the dictionary's header out of a chunk's size.
	sizeShortfall = 100
	// plausiblePageBytes is the size above which a page's header is believed only if the footer agrees.
	plausiblePageBytes = 8 << 20
)

var (
	errPagesEnd     = errors.New("the pages end before the row group does")
	errPageHeader   = errors.New("a page header is damaged")
	errChecksum     = errors.New("a page does not match its checksum")
	errNoDictionary = errors.New("a page needs a dictionary, and there is none")
)

// rowGroup is a row group of an open file.
type rowGroup struct {
	*layout
	index  int
	handle *storage.Handle
	// readAhead is the least that is read at once.
	readAhead int
}

// chunk reads the pages of one column in one row group. It reads a page's body only when asked to.
type chunk struct {
	*conversion
	scratch *scratch
	group   *rowGroup
	info    meta.Chunk
	// heavy says that the chunk is too large to be held whole, so a window cannot go by the average size of its rows.
	heavy bool
	// largestPage is the size of the largest data page that has been read.
	largestPage int
	// next is where the next page header is, and end is where the chunk ends.
	next, end int64

	// ahead holds the file's bytes from aheadAt.
	ahead       []byte
	aheadAt     int64
	aheadBuffer buffer

	dictionaryPage storedPage
	hasDictionary  bool
	// entries is the dictionary once it has been read. numbers is kept for the next one, which strings cannot be.
	entries, numbers *vector.Vector
}

// storedPage is a page in the file.
type storedPage struct {
	meta.PageHeader
	offset int64 // of the body
}

func (c *chunk) start(group *rowGroup) (err error) {
	if c.info, err = group.chunk(group.index, c.leaf); err != nil {
		return err
	}
	c.group, c.next, c.end = group, c.info.Pages.Offset, min(c.info.Pages.Offset+c.info.Pages.Size+sizeShortfall, group.dataEnd)
	c.ahead, c.hasDictionary, c.dictionaryPage, c.entries = nil, false, storedPage{}, nil
	c.heavy, c.largestPage = c.decodedBytes() > heavyBytes, 0
	return codec.Codec(c.info.Codec).Check()
}

// buffered returns what has been read ahead from offset on.
func (c *chunk) buffered(offset int64) []byte {
	if at := offset - c.aheadAt; at >= 0 && at < int64(len(c.ahead)) {
		return c.ahead[at:]
	}
	return nil
}

func (c *chunk) readAhead(offset int64, size int) error {
	c.ahead = nil
	data := c.aheadBuffer.sized(int(min(int64(max(size, c.group.readAhead)), c.end-offset)))
	if err := readAt(c.group.handle, data, offset); err != nil {
		return err
	}
	c.ahead, c.aheadAt = data, offset
	return nil
}

// nextPage reads the header of the next data page. Its statistics last until the chunk's next read.
func (c *chunk) nextPage(page *storedPage) error {
	for {
		if err := c.nextHeader(page); err != nil {
			return err
		}
		switch page.Kind {
		case meta.DataPage, meta.DataPageV2:
			if int64(page.Values) > c.info.Values {
				return errPageHeader
			}
			return nil
		case meta.DictionaryPage:
			if c.hasDictionary {
				return errors.New("there are two dictionaries")
			}
			c.dictionaryPage, c.hasDictionary = *page, true
		}
	}
}

func (c *chunk) nextHeader(page *storedPage) error {
	if c.next >= c.end {
		return errPagesEnd
	}
	for {
		data := c.buffered(c.next)
		size, err := page.Parse(data)
		if errors.Is(err, meta.ErrTruncated) && c.next+int64(len(data)) < c.end {
			if err := c.readAhead(c.next, 4*len(data)); err != nil {
				return err
			}
			continue
		}
		page.offset = c.next + int64(size)
		c.next = page.offset + int64(page.StoredBytes)
		if err != nil || c.next > c.end || !c.isPlausible(page) {
			return errPageHeader
		}
		return nil
	}
}

func (c *chunk) isPlausible(page *storedPage) bool {
	return page.DefinitionBytes+page.RepetitionBytes <= min(page.StoredBytes, page.PlainBytes) &&
		codec.Codec(c.info.Codec).CanHold(page.PlainBytes, page.StoredBytes) &&
		(page.PlainBytes <= plausiblePageBytes || int64(page.PlainBytes) <= c.info.PlainBytes)
}

// storedBytes returns a page's body as it is in the file.
func (c *chunk) storedBytes(page *storedPage) ([]byte, error) {
	have := c.buffered(page.offset)
	if len(have) >= page.StoredBytes {
		return have[:page.StoredBytes], nil
	}
	if page.StoredBytes < c.group.readAhead {
		if err := c.readAhead(page.offset, 0); err != nil {
			return nil, err
		}
		return c.ahead[:page.StoredBytes], nil
	}
	stored := c.scratch.stored.sized(page.StoredBytes)
	n := copy(stored, have)
	return stored, readAt(c.group.handle, stored[n:], page.offset+int64(n))
}

// readBody decompresses a page into body, which has its plain size.
func (c *chunk) readBody(page *storedPage, body []byte) error {
	stored, err := c.storedBytes(page)
	if err != nil {
		return err
	}
	if page.HasChecksum && crc32.ChecksumIEEE(stored) != page.Checksum {
		return errChecksum
	}
	method := codec.Codec(c.info.Codec)
	if page.Uncompressed {
		method = codec.None
	}
	levels := copy(body, stored[:page.DefinitionBytes+page.RepetitionBytes])
	return c.scratch.codec.Decode(method, body[levels:], stored[levels:])
}

// dictionary returns the chunk's dictionary. One of strings is never reused, because other operators remember it.
func (c *chunk) dictionary() (*vector.Vector, error) {
	if c.entries != nil {
		return c.entries, nil
	}
	page := &c.dictionaryPage
	if !c.hasDictionary {
		return nil, errNoDictionary
	}
	if page.Encoding != meta.Plain && page.Encoding != meta.PlainDictionary {
		return nil, unsupportedEncoding(page.Encoding)
	}
	if err := c.scratch.pages.add(max(page.PlainBytes, min(page.Values, page.PlainBytes)*8)); err != nil {
		return nil, err
	}
	var entries *vector.Vector
	var body []byte
	if c.target.Layout() == types.LayoutBytes {
		entries, body = vector.New(c.target), make([]byte, page.PlainBytes, page.PlainBytes+packed.Padding)
	} else {
		if c.numbers == nil {
			c.numbers = vector.New(c.target)
		}
		entries, body = c.numbers, c.scratch.dictionary.sized(page.PlainBytes)
	}
	if err := c.readBody(page, body); err != nil {
		return nil, err
	}
	if err := c.decode(entries, body, page.Values); err != nil {
		return nil, err
	}
	c.entries = entries
	return entries, nil
}

func unsupportedEncoding(encoding meta.Encoding) error {
	return fmt.Errorf("encoding %d is not supported for it", encoding)
}
