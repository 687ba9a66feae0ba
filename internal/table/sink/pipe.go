package sink

import (
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// pipe gathers rows for a writer, which takes them on another goroutine while the query goes on.
type pipe struct {
	to            catalog.Writer
	crew          crew
	filling, sent *heap
	sending       job
}

func newPipe(to catalog.Writer, columns []types.Type, c crew) *pipe {
	return &pipe{to: to, crew: c, filling: newHeap(columns), sent: newHeap(columns)}
}

func (p *pipe) Write(b *vector.Batch) error {
	return eachPiece(b, p.filling.leaves, largePieceBytes, func(piece *vector.Batch) error {
		return p.add(piece, vector.AllRows(piece.Len))
	})
}

// add takes some rows of a piece. It passes over columns that the writer lacks.
func (p *pipe) add(piece *vector.Batch, rows []int32) error {
	if piece.Len == 1 && len(rows) == 1 && piece.Payload() > largePieceBytes {
		return p.writeNow(piece)
	}
	if p.filling.add(piece, rows); p.filling.bytes < pieceBytes(p.filling.leaves, 1<<20) {
		return nil
	}
	return p.send(func() error { return nil })
}

// writeNow spares a very long row its copy.
func (p *pipe) writeNow(piece *vector.Batch) error {
	row := &vector.Batch{Cols: piece.Cols[:len(p.filling.Cols)], Len: piece.Len}
	return p.sendAndWait(func() error { return p.to.Write(row) })
}

func (p *pipe) sendAndWait(then func() error) error {
	if err := p.send(then); err != nil {
		return err
	}
	return p.sending.wait()
}

func (p *pipe) send(then func() error) error {
	if err := p.sending.wait(); err != nil {
		return err
	}
	p.filling, p.sent = p.sent, p.filling
	p.crew.start(&p.sending, func() error {
		defer p.sent.reset()
		if err := p.to.Write(p.sent.Batch); err != nil {
			return err
		}
		return then()
	})
	return nil
}

// startCommit must be followed by a wait for sending.
func (p *pipe) startCommit() error { return p.send(p.to.Commit) }

func (p *pipe) Commit() error {
	defer p.Abort()
	return p.sendAndWait(p.to.Commit)
}

func (p *pipe) Abort() {
	_ = p.sending.wait()
	p.to.Abort()
}
