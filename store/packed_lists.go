package store

import (
	"encoding/binary"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
)

// A detail's lists have an item for each instruction, and JSON is too slow to decode for a large shader. Each field
// is stored as a varint of its difference from the previous item's.

const maxPackedFieldCount = 4

type packedFields [maxPackedFieldCount]int64

// listCodec converts the items of a list to and from their fields.
type listCodec[T any] struct {
	toFields   func(T) packedFields
	fromFields func(packedFields) T
}

var (
	profileCodec = listCodec[bench.InstructionProfile]{
		func(p bench.InstructionProfile) packedFields {
			return packedFields{int64(p.Offset), int64(p.ExecutionCount), int64(p.Cycles), int64(p.ActiveLaneSum)}
		},
		func(f packedFields) bench.InstructionProfile {
			return bench.InstructionProfile{Offset: uint32(f[0]), ExecutionCount: uint64(f[1]), Cycles: uint64(f[2]), ActiveLaneSum: uint64(f[3])}
		},
	}
	lineCodec = listCodec[bench.SourceLine]{
		func(l bench.SourceLine) packedFields {
			return packedFields{int64(l.Offset), int64(l.FileIndex), int64(l.Line)}
		},
		func(f packedFields) bench.SourceLine {
			return bench.SourceLine{Offset: uint32(f[0]), FileIndex: int(f[1]), Line: int(f[2])}
		},
	}
	liveRegisterCodec = listCodec[bench.LiveRegisterCount]{
		func(r bench.LiveRegisterCount) packedFields { return packedFields{int64(r.Offset), int64(r.Count)} },
		func(f packedFields) bench.LiveRegisterCount {
			return bench.LiveRegisterCount{Offset: uint32(f[0]), Count: int(f[1])}
		},
	}
)

func (c listCodec[T]) encode(items []T) (data []byte) {
	var previous packedFields
	for _, item := range items {
		fields := c.toFields(item)
		for i := range fields {
			data = binary.AppendVarint(data, fields[i]-previous[i])
		}
		previous = fields
	}
	return data
}

// appendDecoded appends the items that data encodes to items.
func (c listCodec[T]) appendDecoded(items *[]T, data []byte) error {
	*items = slices.Grow(*items, len(data)/maxPackedFieldCount)
	for fields := (packedFields{}); len(data) > 0; {
		for i := range fields {
			difference, size := binary.Varint(data)
			if size <= 0 {
				return ErrCorrupt
			}
			fields[i], data = fields[i]+difference, data[size:]
		}
		*items = append(*items, c.fromFields(fields))
	}
	return nil
}
