package parquet

import (
	"bytes"
	"errors"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// seam is where one file ends and the next begins.
const seam = magic + magic

// checkSingle refuses files that were joined end to end, as by cat: the last one's footer would describe the first one's bytes.
// The last file would begin as far from the start as its data seem to end from its footer, less what no chunk accounts for.
func (l *layout) checkSingle(handle *storage.Handle) error {
	const mostUnaccounted, smallestFile = 4 << 10, int64(len(magic) + trailerBytes)
	end := int64(len(magic))
	if last := len(l.Groups) - 1; last >= 0 && l.Groups[last].Chunks() > 0 {
		c, err := l.Chunk(last, l.Groups[last].Chunks()-1)
		if err != nil {
			return nil // a scan of that column reports it
		}
		end = max(end, c.Pages.Offset+c.Pages.Size, c.ColumnIndex.Offset+c.ColumnIndex.Size, c.OffsetIndex.Offset+c.OffsetIndex.Size)
	}
	gap := l.dataEnd - end
	if gap < smallestFile {
		return nil
	}
	from := max(0, gap-mostUnaccounted)
	window := make([]byte, gap+int64(len(magic))-from)
	if err := readAt(handle, window, from); err != nil {
		return err
	}
	if bytes.Contains(window, []byte(seam)) {
		return errors.New("it is several files joined into one: read them as a folder or a glob")
	}
	return nil
}
