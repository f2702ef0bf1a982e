package opt

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// An array that is a copy of read-only memory needs neither selects nor scratch memory, because a dynamic index can
// address the original:
//
//	a[0] = load p; a[1] = load p+16; ...; x = a[i]  =>  x = load p+16*i

// minReloadedElementCount is the number of selects from which a load is cheaper.
const minReloadedElementCount = 5

// elementSequence lists the byte offsets in an array that an access may refer to.
type elementSequence struct{ firstOffset, stride, elementCount uint32 }

// listAddressedElements returns the elements that an access may refer to if it is in bounds.
func (a *privateArray) listAddressedElements(f *ir.Func, in *ir.Instr) elementSequence {
	access, size := in.Access(), getAccessType(f, in).Bytes()
	s := elementSequence{firstOffset: access.Offset - a.Offset, stride: size}
	if address, ok := f.Constant(in.Args[0]); ok {
		s.firstOffset += uint32(address)
		if uint64(s.firstOffset)+uint64(size) <= uint64(a.Size) {
			s.elementCount = 1
		}
		return s
	}
	s.stride = max(uint32(access.Align), size)
	if stride := computeAddressStride(f, in.Args[0], maxAddressSearchDepth); stride%s.stride == 0 && stride != 0 && stride < a.Size {
		s.stride = stride
	}
	if s.firstOffset %= s.stride; s.firstOffset+size <= a.Size {
		s.elementCount = (a.Size-size-s.firstOffset)/s.stride + 1
	}
	return s
}

// computeAddressStride returns the greatest common divisor of the constant factors of an address's terms.
func computeAddressStride(f *ir.Func, address ir.Value, depth int) uint32 {
	in := f.At(address)
	factor, isConstant := f.Constant(in.Args[1])
	switch {
	case in.Op == ir.Add && depth > 0:
		x, y := computeAddressStride(f, in.Args[0], depth-1), computeAddressStride(f, in.Args[1], depth-1)
		for y != 0 {
			x, y = y, x%y
		}
		return x
	case in.Op == ir.Mul && isConstant:
		return min(uint32(factor), -uint32(factor))
	case in.Op == ir.Shl && isConstant:
		return 1 << (factor % 32)
	}
	return 1
}

// findSourceStride returns the distance in memory between the elements, if each is a read-only load from one base address.
func findSourceStride(f *ir.Func, elements elementSequence, readElement func(offset uint32) ir.Value) (stride uint32, ok bool) {
	if elements.elementCount < minReloadedElementCount {
		return 0, false
	}
	first := f.At(readElement(elements.firstOffset))
	if first.Op != ir.Load || !isPure(first) || first.Count != 0 {
		return 0, false
	}
	for i := uint32(1); i < elements.elementCount; i++ {
		in := f.At(readElement(elements.firstOffset + i*elements.stride))
		distance := in.Access().Offset - first.Access().Offset
		if i == 1 {
			stride = distance
		}
		if in.Op != ir.Load || !isPure(in) || in.Args != first.Args || in.Access().Space != first.Access().Space || distance != i*stride || int32(distance) <= 0 {
			return 0, false
		}
	}
	return stride, true
}

// emitSourceLoad loads from the memory that first was loaded from. offset is the distance from first in the array.
func emitSourceLoad(e emitter, first ir.Instr, offset ir.Value, elements elementSequence, sourceStride uint32) ir.Value {
	access := first.Access()
	if access.Space == ir.Global { // an index out of bounds must not fault
		offset = e.emitOpImm(ir.UMin, offset, uint64((elements.elementCount-1)*elements.stride))
	}
	if sourceStride != elements.stride {
		// The division by the stride is exact, so it is a shift and a product with the inverse of the odd factor.
		shift := bits.TrailingZeros32(elements.stride)
		odd, inverse := elements.stride>>shift, uint32(1)
		for odd*inverse != 1 {
			inverse *= 2 - odd*inverse
		}
		offset = e.emitOpImm(ir.Mul, e.EmitBinary(ir.UShr, offset, e.EmitU32(uint32(shift))), uint64(inverse*sourceStride))
	}
	alignment := uint32(access.Align) | sourceStride
	access.Align = uint8(alignment & -alignment)
	first.Args[0], first.Imm = e.EmitBinary(ir.Add, first.Args[0], e.EmitConversion(ir.UConvert, e.TypeOf(first.Args[0]), offset)), access.Imm()
	return e.Emit(first)
}
