package inputgen

import (
	"math"
	"slices"

	"github.com/shaderbench/shaderbench/bench/sim"
	"github.com/shaderbench/shaderbench/bench/sim/texture"
	"github.com/shaderbench/shaderbench/bench/workload"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

const (
	// The lengths of runtime arrays do not depend on their strides, so that a new member does not shorten one.
	scalarArrayLength, vectorArrayLength, structArrayLength, smallArrayLength = 65536, 16384, 4096, 256
	// elementPeriod is the number of elements after which a runtime array repeats. It is prime, so that strided accesses vary too.
	elementPeriod = 1021
	// minPointeeBytes is filled with copies of a pointee, for shaders that do arithmetic on its address.
	minPointeeBytes = 64 << 10
	maxBufferBytes  = 16 << 20
)

var wordType = workload.NewTexelType(texture.MustParseFormat("R32_UINT"))

// defaultFloats holds the components of a float uniform that affects control flow. No shader is likely to compare with them.
var defaultFloats = [...]float64{0.73, 0.61, 0.89, 0.67}

// allocateBuffer adds a zeroed buffer. Once remainingBytes is exhausted, buffers are empty.
func (w *workloadBuilder) allocateBuffer(name string, t *workload.ElementType, elementCount int) *workload.Buffer {
	elementCount = min(elementCount, w.remainingBytes/t.Stride)
	b := &workload.Buffer{Name: name, Type: t, Width: elementCount, Height: 1, Depth: 1, MipLevelCount: 1, FillPattern: make([]byte, elementCount*t.Stride)}
	w.remainingBytes -= b.Size()
	w.workload.Buffers = append(w.workload.Buffers, b)
	return b
}

func (w *workloadBuilder) selectArrayLength(b *block) int {
	array, length := b.runtimeArray, scalarArrayLength
	switch {
	case b.isLengthCount:
		return int(max(w.selectMaxElement(), 1))
	case w.IsSmall:
		length = smallArrayLength
	case array.Element.Vector:
		length = vectorArrayLength
	case array.Element.Type == ir.Void:
		length = structArrayLength
	}
	return max(length, w.minArrayLength)
}

// arrayBufferKey is all that the content of a block without uniforms or addresses depends on.
type arrayBufferKey struct {
	block                      *block
	descriptorIndex, wordCount int
	maxElement                 uint64
	linksElements, usesNames   bool
}

// generateBuffer makes element descriptorIndex of a block's binding. A block without a runtime array is repeated up to minBytes.
func (w *workloadBuilder) generateBuffer(name string, b *block, descriptorIndex, minBytes int) *workload.Buffer {
	size, periodBytes := int(b.layout.Size), int(b.layout.Size)
	arrayOffset := 0
	if b.runtimeArray != nil {
		arrayOffset, minBytes = findRuntimeArrayOffset(b.layout), 0
		size, periodBytes = arrayOffset+w.selectArrayLength(b)*int(b.runtimeArray.Stride), elementPeriod*int(b.runtimeArray.Stride)
	}
	wordCount := (min(max(size, minBytes), maxBufferBytes) + 3) / 4
	key := arrayBufferKey{b, descriptorIndex, wordCount, w.selectMaxElement(), w.LinksElements, w.UsesNames}
	if cached := w.arrayBuffers[key]; cached != nil {
		w.remainingBytes, w.workload.Buffers = max(w.remainingBytes-cached.Size(), 0), append(w.workload.Buffers, cached)
		return cached
	}
	buffer := w.allocateBuffer(name, wordType, wordCount)
	if !slices.ContainsFunc(b.members, func(m *member) bool { return len(m.dimensions) == 0 || m.pointee != nil }) {
		w.arrayBuffers[key] = buffer
	}
	data := buffer.FillPattern
	generated := data
	if !b.hasSettings() {
		generated = data[:min(arrayOffset+periodBytes, len(data))]
	}
	for _, m := range b.members {
		w.fillMember(generated, m, descriptorIndex)
	}
	for filled := len(generated); filled > arrayOffset && filled < len(data); {
		filled += copy(data[filled:], data[arrayOffset:filled])
	}
	return buffer
}

func findRuntimeArrayOffset(l *ir.Layout) int {
	if n := len(l.Members); n > 0 {
		return int(l.Members[n-1].Offset) + findRuntimeArrayOffset(l.Members[n-1].Layout)
	}
	return 0
}

// fillMember writes a member of every array element that lies within data.
func (w *workloadBuilder) fillMember(data []byte, m *member, descriptorIndex int) {
	field := workload.Field{Size: int(min(m.scalarLayout.Size, 8))}
	seed := w.selectMemberSeed(m, descriptorIndex)
	var address uint64
	if m.pointee != nil {
		address = w.generateAddress(m.pointee)
	}
	indices, elementIndex := make([]int, len(m.dimensions)), 0
	var fillDimension func(depth, offset int)
	fillDimension = func(depth, offset int) {
		if depth < len(indices) {
			array := m.dimensions[depth]
			for i := 0; (array.Count == 0 || i < int(array.Count)) && offset < len(data) && w.remainingVisitCount > 0; i++ {
				indices[depth] = i
				w.remainingVisitCount--
				fillDimension(depth+1, offset)
				offset += int(array.Stride)
			}
			return
		}
		for component, componentOffset := range m.componentOffsets {
			if start := offset + int(componentOffset); start+field.Size <= len(data) {
				bits := address
				if m.scalarLayout.Number != ir.AddressNumber {
					bits = m.encodeValue(field, w.generateValue(m, seed, indices, elementIndex, component))
				}
				field.Store(data[start:], bits)
			}
		}
		elementIndex++
	}
	fillDimension(0, int(m.offset))
}

func (p Profile) selectMemberSeed(m *member, descriptorIndex int) uint64 {
	if len(m.dimensions) == 0 {
		return mixHash(p.selectSeed(m.identity, uniformSeed), uint64(descriptorIndex))
	}
	return mixHash(p.selectSeed(m.identity, elementSeed), uint64(descriptorIndex))
}

func (m *member) encodeValue(field workload.Field, value float64) uint64 {
	switch {
	case !m.isFloat() && value < 0:
		return uint64(int64(value))
	case !m.isFloat():
		return uint64(value)
	case field.Size == 4:
		return uint64(math.Float32bits(float32(value)))
	}
	return field.EncodeFloat(value)
}

// generateValue returns one scalar of a member. indices selects the array element, and elementIndex counts the elements before it.
func (p Profile) generateValue(m *member, seed uint64, indices []int, elementIndex, component int) float64 {
	const maxComponentCount = 16
	hash := mixHash(seed, uint64(elementIndex*maxComponentCount+component))
	if value, isSet := m.evaluateSettings(indices, elementIndex, component, hash); isSet {
		return value
	}
	if len(indices) == 0 {
		if value, isOverridden := p.Overrides[Uniform{m, component}]; isOverridden {
			return value
		}
	}
	switch {
	case m.rowCount > 0 && component/m.rowCount == component%m.rowCount:
		// A matrix near the identity keeps positions in view and can be inverted.
		return convertToRange(hash, 0.875, 1.125)
	case m.rowCount > 0:
		return convertToRange(hash, -0.125, 0.125)
	case len(indices) == 0:
		return p.generateUniform(m, component, hash)
	case m.isFloat():
		return convertToRange(hash, -0.5, 1.5)
	case !p.LinksElements:
		return float64(hash % (p.selectMaxElement() + 1))
	case indices[0] > 0 && mixHash(elementSeed, uint64(indices[0]))%3 > 0:
		return -1 // Most elements are leaves, so that a tree stays small.
	}
	return float64(uint64(indices[0]) + 1 + hash%max(p.selectMaxElement(), 1))
}

func (p Profile) generateUniform(m *member, component int, hash uint64) float64 {
	switch isSeededByName := p.isSeededByName(m.identity); {
	case m.isFloat() && p.HasFloat && m.affectsControl:
		return p.Float
	case m.isFloat() && isSeededByName:
		return convertToRange(hash, 0.25, 1.25)
	case m.isFloat():
		return defaultFloats[component%len(defaultFloats)]
	case isSeededByName && p.Integer > 0:
		return float64(p.Integer - int64(hash%uint64(p.Integer/2+1)))
	}
	return float64(p.Integer)
}

func (w *workloadBuilder) generateAddress(pointee *block) uint64 {
	if _, exists := w.pointeeAddresses[pointee]; !exists {
		w.pointeeAddresses[pointee] = sim.ComputeBufferAddress(len(w.workload.Buffers))
		w.generateBuffer(pointee.name, pointee, 0, minPointeeBytes)
	}
	return w.pointeeAddresses[pointee]
}
