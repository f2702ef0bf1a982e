package amber

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/bench/sim/texture"
	"github.com/shaderbench/shaderbench/bench/workload"
)

// parseFieldValue reads a number for a field.
func (s *scanner) parseFieldValue(f workload.Field) uint64 {
	token := s.nextToken()
	if f.NumericType == workload.Float {
		return f.EncodeFloat(s.parseFloatLiteral(token))
	}
	if v, ok := parseIntegerLiteral(token); ok {
		return f.ExtendBits(v)
	}
	v, err := strconv.ParseFloat(token, 64)
	if err != nil || v != math.Trunc(v) || math.Abs(v) > 1<<53 {
		s.failUnexpectedToken("an integer", token)
	}
	return f.ExtendBits(uint64(int64(v)))
}

// layoutRule is a block layout standard.
type layoutRule int

const (
	std430 layoutRule = iota
	std140
)

// typeLayouts holds a type under each layoutRule.
type typeLayouts [2]*workload.ElementType

var typeNamePattern = regexp.MustCompile(`^(?:(?:vec|mat([2-4])x)([2-4])<(\w+)>|(\w+))(\[\])?$`)

var scalarTypes = map[string]workload.Field{
	"int8":    {Size: 1, NumericType: workload.Signed},
	"int16":   {Size: 2, NumericType: workload.Signed},
	"int32":   {Size: 4, NumericType: workload.Signed},
	"int64":   {Size: 8, NumericType: workload.Signed},
	"uint8":   {Size: 1, NumericType: workload.Unsigned},
	"uint16":  {Size: 2, NumericType: workload.Unsigned},
	"uint32":  {Size: 4, NumericType: workload.Unsigned},
	"uint64":  {Size: 8, NumericType: workload.Unsigned},
	"float16": {Size: 2, NumericType: workload.Float},
	"float":   {Size: 4, NumericType: workload.Float},
	"double":  {Size: 8, NumericType: workload.Float},
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func (p *parser) parseDataType() typeLayouts {
	token := p.requireToken("a data type")
	if s, ok := p.structs[token]; ok {
		return s
	}
	if m := typeNamePattern.FindStringSubmatch(token); m != nil {
		if scalar, ok := scalarTypes[m[3]+m[4]]; ok {
			columns, _ := strconv.Atoi(m[1])
			rows, _ := strconv.Atoi(m[2])
			columns, rows = max(columns, 1), max(rows, 1)
			return typeLayouts{
				std430: newNumericType(scalar, columns, rows, false),
				std140: newNumericType(scalar, columns, rows, columns > 1 || m[5] != ""),
			}
		}
	}
	format, err := texture.ParseFormat(token)
	if err != nil {
		p.failUnexpectedToken("a data type or format", token)
	}
	return typeLayouts{workload.NewTexelType(format), workload.NewTexelType(format)}
}

// newNumericType lays out a scalar, vector or matrix. A column is padded to four components if it has three, or if padToVec4 is set.
func newNumericType(scalar workload.Field, columns, rows int, padToVec4 bool) *workload.ElementType {
	t := &workload.ElementType{Alignment: rows * scalar.Size}
	if padToVec4 || rows == 3 {
		t.Alignment = 4 * scalar.Size
	}
	t.Stride = columns * t.Alignment
	for i := range columns * rows {
		t.Fields = append(t.Fields, workload.Field{Offset: i/rows*t.Alignment + i%rows*scalar.Size, Size: scalar.Size, NumericType: scalar.NumericType})
	}
	if columns == 1 {
		var name strings.Builder
		for _, channel := range "RGBA"[:rows] {
			fmt.Fprintf(&name, "%c%d", channel, 8*scalar.Size)
		}
		t.Format = texture.MustParseFormat(name.String() + [...]string{"_UINT", "_SINT", "_SFLOAT"}[scalar.NumericType])
	}
	return t
}

func (p *parser) parseStruct() {
	name := p.requireToken("the structure's name")
	stride := 0
	if p.acceptKeyword("STRIDE") {
		stride = p.parseInteger("a stride", 1, maxElementBytes)
	}
	s := typeLayouts{std430: {Alignment: 1}, std140: {Alignment: 16}}
	p.requireEndOfLine()
	p.parseUntilEnd(func() { p.parseStructMember(s) })
	for _, t := range s {
		switch {
		case t.Fields == nil:
			p.failf("structure %s has no members", name)
		case stride == 0:
			t.Stride = roundUp(t.Stride, t.Alignment)
		case t == s[std430] && stride < t.Stride:
			p.failf("the members of %s take %d bytes, which exceeds STRIDE %d", name, t.Stride, stride)
		default:
			t.Stride = max(stride, t.Stride)
		}
	}
	declareName(p, p.structs, "structure", name, s)
}

// parseStructMember appends a member to a structure, whose Stride is the end of the members so far.
func (p *parser) parseStructMember(s typeLayouts) {
	member := p.parseDataType()
	p.requireToken("the member's name")
	offset := -1
	for p.peekToken() != "" {
		if p.parseEnum("OFFSET", "ARRAY_STRIDE", "MATRIX_STRIDE") == 0 {
			offset = p.parseInteger("an offset", int64(s[std430].Stride), maxElementBytes)
		} else {
			p.parseNonNegative("a stride") // Amber reads these strides and does not apply them.
		}
	}
	for i, t := range s {
		m, offset := member[i], offset
		if offset < 0 {
			offset = roundUp(t.Stride, m.Alignment)
		}
		end := offset + m.Stride
		if m.Format != nil {
			end = offset + m.Format.ByteSize
		}
		t.Alignment, t.Stride = max(t.Alignment, m.Alignment), max(t.Stride, end)
		if t.Stride > maxElementBytes {
			p.failf("structure size %d exceeds the limit of %d bytes", t.Stride, maxElementBytes)
		}
		p.chargeByteBudget(len(m.Fields) * bytesPerField)
		for _, f := range m.Fields {
			f.Offset += offset
			t.Fields = append(t.Fields, f)
		}
	}
}
