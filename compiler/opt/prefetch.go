package opt

import "github.com/shaderbench/shaderbench/compiler/ir"

const (
	// maxPrefetchWordCount bounds the registers that hold prefetched results at any position.
	maxPrefetchWordCount = 12
	// maxPrefetchDistance bounds how many instructions a load is hoisted across, and maxPrefetchDepth the depth of the
	// address arithmetic that is hoisted with it.
	maxPrefetchDistance = 256
	maxPrefetchDepth    = 6
	// The limits of an imageReadGroup.
	maxGroupedReadCount    = 4
	maxGroupedReadDistance = 96
)

// prefetchLoad hoists a load above the preceding Ifs, loops and barriers in its scope, so that they hide its latency.
func (m *codeMotion) prefetchLoad(f *ir.Func, v ir.Value) {
	earliest, words, position := m.findEarliestPosition(f, v, v, maxPrefetchDepth), int32(countRegisters(f.At(v))), v
	for {
		boundary := m.placements[position].blockMarker
		switch in := f.At(boundary); in.Op {
		case ir.EndIf, ir.EndLoop:
			boundary = in.Link()
		case ir.Barrier:
		default:
			boundary = ir.None
		}
		if boundary < earliest || v-boundary > maxPrefetchDistance || m.placements[boundary].prefetchedWordCount+words > maxPrefetchWordCount ||
			f.At(boundary).Op == ir.If && f.EndsInJump(f.At(boundary).Link()) {
			break
		}
		position = boundary
		m.placements[position].prefetchedWordCount += words
	}
	if position != v {
		m.hoistWithOperands(f, v, position)
	}
}

// findEarliestPosition returns the earliest position for v if its speculatable dependencies in the scope of load are also
// hoisted.
func (m *codeMotion) findEarliestPosition(f *ir.Func, v, load ir.Value, depth int) ir.Value {
	if p := &m.placements[v]; p.position != v {
		return p.position
	} else if in := f.At(v); v != load && (depth == 0 || p.scopeMarker != m.placements[load].scopeMarker || !isSpeculatable(f, in) || in.Op == ir.Load && in.Is(ir.Divergent)) {
		return v + 1
	}
	earliest := ir.Value(1)
	for _, arg := range f.Args(v) {
		earliest = max(earliest, m.findEarliestPosition(f, arg, load, depth-1))
	}
	return earliest
}

func (m *codeMotion) hoistWithOperands(f *ir.Func, v, position ir.Value) {
	if m.placements[v].position > position {
		m.placements[v].position = position
		for _, arg := range f.Args(v) {
			m.hoistWithOperands(f, arg, position)
		}
	}
}

// imageReadGroup is a run of reads of one image that are issued together, which shares cache lines between them.
type imageReadGroup struct {
	image, firstRead ir.Value
	readCount        int
}

// groupImageRead hoists a read above an earlier one of the same image in its block.
func (m *codeMotion) groupImageRead(f *ir.Func, v ir.Value) {
	image := f.Args(v)[0]
	group := &m.imageReadGroups[f.At(image).Imm%uint64(len(m.imageReadGroups))]
	if first := group.firstRead; group.image != image || group.readCount == maxGroupedReadCount || v-first > maxGroupedReadDistance ||
		m.placements[first].blockMarker != m.placements[v].blockMarker || m.findEarliestPosition(f, v, v, maxPrefetchDepth) > first {
		*group = imageReadGroup{image, v, 1}
		return
	}
	group.readCount++
	m.hoistWithOperands(f, v, group.firstRead)
}
