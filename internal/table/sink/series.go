package sink

import (
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// series is the files of one group: one, unless option maxRecordsPerFile or its size ends it.
type series struct {
	name     func(index int) string
	start    func(name string) (*file, error)
	mostRows int64
	open     *file
	files    int
	// always says that there is a file even if there are no rows.
	always bool
	// commit takes over a file whose bytes are all written.
	commit func(*storage.Writer) error
	rows   int64 // of the open file

	// These are for the files of a Listed.
	listing   *listing
	partition []string
}

func (s *series) next() (err error) {
	if err := s.end(); err != nil {
		return err
	}
	s.open, err = s.start(s.name(s.files))
	s.files, s.rows = s.files+1, 0
	return err
}

func (s *series) Write(b *vector.Batch) error {
	for from := 0; from < b.Len; {
		if s.open == nil || s.rows == s.mostRows || s.listing != nil && s.open.parquet.Written() >= s.listing.FileBytes {
			if err := s.next(); err != nil {
				return err
			}
		}
		some := b
		if n := int(min(int64(b.Len-from), s.mostRows-s.rows)); n < b.Len {
			some = vector.NewBatch(b.Types())
			some.Slice(b, from, from+n)
		}
		if err := s.open.Write(some); err != nil {
			return err
		}
		from, s.rows = from+some.Len, s.rows+int64(some.Len)
	}
	return nil
}

func (s *series) Commit() error {
	if s.always && s.files == 0 {
		if err := s.next(); err != nil {
			return err
		}
	}
	return s.end()
}

func (s *series) end() error {
	if s.open == nil {
		return nil
	}
	if err := s.open.stream.Commit(); err != nil {
		return err
	}
	if s.listing != nil {
		s.listing.add(s.name(s.files-1), s.partition, s.open.parquet.summary)
	}
	ended := s.open.target
	s.open = nil
	return s.commit(ended)
}

func (s *series) Abort() {
	if s.open != nil {
		s.open.Abort()
	}
}
