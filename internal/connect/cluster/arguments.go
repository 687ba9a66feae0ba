package cluster

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"unicode/utf8"

	pb "github.com/tenon-sql/tenon/internal/connect/sparkpb"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Statement is SQL with the values of its ? and :name markers, which travel beside the text.
type Statement struct {
	Text       string
	Positional []*logical.Literal
	Named      map[string]*logical.Literal
}

// command returns the statement as a SqlCommand.
func (s Statement) command() (*pb.SqlCommand, error) {
	s = s.withNamedMarkers()
	if !utf8.ValidString(s.Text) {
		return nil, errors.New("a statement that is not UTF-8 cannot be sent to a cluster")
	}
	// Spark 3.5 knows only Args, which Spark 4 has deprecated.
	command := &pb.SqlCommand{Sql: s.Text, Args: map[string]*pb.Expression_Literal{}, NamedArguments: map[string]*pb.Expression{}}
	for name, value := range s.Named {
		sent, err := literal(value)
		if err != nil {
			return nil, err
		}
		command.Args[name], command.NamedArguments[name] = sent, &pb.Expression{ExprType: &pb.Expression_Literal_{Literal: sent}}
	}
	return command, nil
}

// withNamedMarkers gives each ? a name, because Spark 4.1.2 shuffles a long list of positional values.
func (s Statement) withNamedMarkers() Statement {
	named := map[string]*logical.Literal{}
	maps.Copy(named, s.Named)
	var text strings.Builder
	copied := 0
	for i, marker := range syntax.PositionalMarkers(syntax.Source{Text: s.Text}) {
		at := marker.Span.Start
		name := fmt.Sprintf("tenon_marker_%d", i+1)
		if i < len(s.Positional) {
			named[name] = s.Positional[i]
		}
		text.WriteString(s.Text[copied:at] + " :" + name + " ")
		copied = at + 1
	}
	return Statement{Text: text.String() + s.Text[copied:], Named: named}
}

func literal(l *logical.Literal) (*pb.Expression_Literal, error) {
	sent, value := &pb.Expression_Literal{}, l.Value
	switch kind := l.Type.Kind; {
	case value.Null:
		sent.LiteralType = &pb.Expression_Literal_Null{Null: &pb.DataType{Kind: &pb.DataType_Null{Null: &pb.DataType_NULL{}}}}
	case kind == types.KindBool:
		sent.LiteralType = &pb.Expression_Literal_Boolean{Boolean: value.Int != 0}
	case kind == types.KindInt32:
		sent.LiteralType = &pb.Expression_Literal_Integer{Integer: int32(value.Int)}
	case kind == types.KindInt64:
		sent.LiteralType = &pb.Expression_Literal_Long{Long: value.Int}
	case kind == types.KindFloat64:
		sent.LiteralType = &pb.Expression_Literal_Double{Double: value.Float}
	case kind == types.KindString && !utf8.ValidString(value.Str):
		return nil, errors.New("a string parameter that is not UTF-8 cannot be sent to a cluster: pass it as bytes")
	case kind == types.KindString:
		sent.LiteralType = &pb.Expression_Literal_String_{String_: value.Str}
	case kind == types.KindBinary:
		sent.LiteralType = &pb.Expression_Literal_Binary{Binary: []byte(value.Str)}
	case kind == types.KindTimestamp:
		sent.LiteralType = &pb.Expression_Literal_Timestamp{Timestamp: value.Int}
	case kind == types.KindDayTime:
		sent.LiteralType = &pb.Expression_Literal_DayTimeInterval{DayTimeInterval: value.Int}
	default:
		return nil, fmt.Errorf("a parameter of type %s is not supported on a cluster", l.Type)
	}
	return sent, nil
}
