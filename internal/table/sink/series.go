package sink

import (
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// series is the files of one group: one, unless option maxRecordsPerFile ends it.
type series struct {
	start    func(index int) (*file, error)
	mostRows int64
	open     *file
	files    int
	rows     int64 // of the open file
}

func (s *series) next() (err error) {
	if err := s.Commit(); err != nil {
		return err
	}
	s.open, err = s.start(s.files)
	s.files, s.rows = s.files+1, 0
	return err
}

func (s *series) Write(b *vector.Batch) error {
	for from := 0; from < b.Len; {
		if s.open == nil || s.rows == s.mostRows {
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

func (s *series) flush() error { return s.open.flush() }

func (s *series) Commit() error {
	if s.open == nil {
		return nil
	}
	ended := s.open
	s.open = nil
	return ended.Commit()
}

func (s *series) Abort() {
	if s.open != nil {
		s.open.Abort()
	}
}
