package gen12

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/gen12/abi"
	"github.com/shaderbench/shaderbench/compiler/ir"
	isa "github.com/shaderbench/shaderbench/compiler/isa/gen12"
	"github.com/shaderbench/shaderbench/compiler/mir"
)

// reservedSurfaceCount is the number of binding table entries reserved for render targets, push constants and constant data.
const reservedSurfaceCount = maxRenderTargetCount + 2

// resolveDescriptor returns the descriptor that an IR value names, and whether its index is constant.
func (s *selector) resolveDescriptor(descriptor ir.Value) (abi.Descriptor, bool) {
	r, index := s.irFunc.Resource(descriptor), s.irFunc.At(descriptor).Args[0]
	k, constant := s.irFunc.Constant(index)
	if !constant {
		k = 0
	}
	return abi.Descriptor{Set: r.Set, Binding: r.Binding, Element: uint32(k)}, constant || index == ir.None
}

func newHeapWord(kind abi.WordKind, d abi.Descriptor) abi.Word {
	d.Element = 0
	return abi.Word{Kind: kind, Descriptor: d}
}

// bindDescriptor adds a descriptor to the binding and sampler tables, or else requires its heap offset as a parameter.
func (s *selector) bindDescriptor(descriptor ir.Value) {
	l, kind := s.launch, s.irFunc.Resource(descriptor).Kind
	d, constant := s.resolveDescriptor(descriptor)
	if kind != ir.Sampler {
		surface := abi.Surface{Descriptor: d}
		if constant && (len(l.Surfaces) < abi.MaxSurfaces-reservedSurfaceCount || slices.Contains(l.Surfaces, surface)) {
			s.internSurface(surface)
		} else {
			s.requireParameter(newHeapWord(abi.WordSurfaceHeap, d))
		}
	}
	switch {
	case kind != ir.Sampler && kind != ir.CombinedImageSampler || constant && slices.Contains(l.Samplers, d):
	case constant && len(l.Samplers) < abi.MaxSamplers:
		l.Samplers = append(l.Samplers, d)
	default:
		s.requireParameter(newHeapWord(abi.WordSamplerHeap, d))
	}
}

func (s *selector) internSurface(surface abi.Surface) int {
	if i := slices.Index(s.launch.Surfaces, surface); i >= 0 {
		return i
	}
	s.launch.Surfaces = append(s.launch.Surfaces, surface)
	return len(s.launch.Surfaces) - 1
}

// surfaceBinding identifies the memory of a message: a binding table index, with a handle if the index is isa.SurfaceBindless.
type surfaceBinding struct {
	bindingTableIndex int
	bindlessHandle    mir.Operand
}

func (s *selector) resolveSurface(descriptor ir.Value) surfaceBinding {
	d, constant := s.resolveDescriptor(descriptor)
	if i := slices.Index(s.launch.Surfaces, abi.Surface{Descriptor: d}); constant && i >= 0 {
		return surfaceBinding{bindingTableIndex: i}
	}
	if s.needsMaterialization(descriptor) {
		s.defineValue(descriptor, s.emitHeapOffset(descriptor, abi.WordSurfaceHeap, abi.SurfaceHeapStride))
	}
	return surfaceBinding{isa.SurfaceBindless, s.valueStates[descriptor].operand}
}

// resolveSampler returns a sampler's index, or else the pointer that a header needs to make it sampler 0.
func (s *selector) resolveSampler(descriptor ir.Value) (int, mir.Operand) {
	d, constant := s.resolveDescriptor(descriptor)
	if i := slices.Index(s.launch.Samplers, d); constant && i >= 0 {
		return i, mir.NewUndefOperand()
	}
	return 0, s.emitHeapOffset(descriptor, abi.WordSamplerHeap, abi.SamplerHeapStride)
}

func (s *selector) emitHeapOffset(descriptor ir.Value, kind abi.WordKind, stride uint32) mir.Operand {
	d, _ := s.resolveDescriptor(descriptor)
	base, index := s.lookupParameter(newHeapWord(kind, d)), s.emitReadFirstLane(s.selectOperand(s.irFunc.At(descriptor).Args[0]))
	if isConstant(index) {
		return s.emitBinary(isa.Add, scalarExec, isa.UD, base, newImmediate(isa.UD, index.Bits()*stride))
	}
	return s.emitTernary(isa.Mad, scalarExec, isa.UD, base, index, newImmediate(isa.UW, stride))
}
