package mesabin

import (
	"fmt"
	"slices"

	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
)

const (
	anvPushRangeCount    = 4
	anvPushRangeBytes    = 8
	anvPushConstantBytes = 256
)

// describePushRanges lists the dwords that the driver pushes into a thread's registers.
func (s *ANVShader) describePushRanges(launch *abi.Launch) error {
	for entry := range slices.Chunk(s.pushRangeBytes, anvPushRangeBytes) {
		index, set := readUint(entry, 0, 4), uint32(entry[4])
		start, byteCount := uint32(entry[6])*isa.RegisterBytes, uint32(entry[7])*isa.RegisterBytes
		buffer, isBuffer := findDescriptor(launch.Buffers, set, index)
		for offset := start; offset < start+byteCount; offset += 4 {
			var word abi.Word
			switch {
			case set == anvPushConstantSet:
				word = s.classifyPushWord(offset)
			case set == anvBufferTableSet:
				word = abi.Word{Kind: abi.WordBufferTable, Offset: offset, Descriptor: abi.Descriptor{Set: uint32(index)}}
			case set == anvPushPointerSet:
				word = abi.Word{Kind: abi.WordPointee, Offset: offset, Descriptor: abi.Descriptor{Element: uint32(index)}}
			case set == anvPaddingSet || set == anvNullSet:
			case isBuffer:
				word = abi.Word{Kind: abi.WordBuffer, Offset: offset, Descriptor: buffer}
			default:
				return fmt.Errorf("ANV's push range for set %d, descriptor %d does not match the pipeline layout", set, index)
			}
			launch.Push = append(launch.Push, word)
		}
	}
	return nil
}

// classifyPushWord describes a dword of the block that holds the push constants and then the driver's own values.
func (s *ANVShader) classifyPushWord(offset uint32) abi.Word {
	const (
		singleSampleConfig = 1
		// A byte counts the bound 16-byte units of a range. Reads past a buffer give 0 anyway, so all 128 count as bound.
		allUnitsBound = 0x80808080
	)
	switch l, isCompute := s.layout, s.stage == ir.Compute; {
	case offset < anvPushConstantBytes:
		return abi.Word{Kind: abi.WordPushConstant, Offset: offset}
	case isCompute && offset >= l.groupCountsOffset && offset < l.groupCountsOffset+12:
		return abi.Word{Kind: abi.WordGroupCount, Offset: (offset - l.groupCountsOffset) / 4}
	case isCompute && offset == l.subgroupIDOffset:
		return abi.Word{Kind: abi.WordSubgroupID}
	case !isCompute && offset == l.fragmentConfigOffset:
		return abi.Word{Kind: abi.WordConstant, Offset: singleSampleConfig}
	case !isCompute && offset == l.boundSizesOffset+4*uint32(anvStages[s.stage]):
		return abi.Word{Kind: abi.WordConstant, Offset: allUnitsBound}
	}
	return abi.Word{}
}
