// Package ir is the compiler's intermediate representation: scalar SSA over a tree of structured control flow.
//
// A function is a flat list of instructions, and a value is the index of the instruction that defines it. Marker
// instructions in that list delimit the regions of the tree:
//
//	If c; ...; Else; ...; EndIf; Phi(then, else)...
//	Loop; Phi(entry, continue..., end of body)...; ...; EndLoop; Phi(break...)...
//
// Every If has an Else. Break and Continue apply to the innermost loop and are the last instruction of an arm; a Break may
// also end a loop body. When the then arm of an If ends in such a jump, the else arm is empty. The phi operands of an
// unreachable edge are Undef.
//
// A value is visible until the end of the arm or loop that defines it, and is used outside only through a phi (loop-closed
// SSA). Const and Undef are visible everywhere after their definition, and may appear anywhere except inside a sequence of
// phis. Nop may appear anywhere.
//
// All lanes of a subgroup run in lockstep and reconverge at each EndIf and EndLoop.
package ir

import (
	"fmt"
	"sort"
	"unsafe"
)

// Value is an index into Func.Instrs.
type Value int32

// None is an absent operand. Instruction 0 is always a Nop.
const None Value = 0

// Type is the size of a value. The operation decides whether its bits are an integer or a float.
type Type uint8

// The types.
const (
	Void Type = iota
	Bool
	B8
	B16
	B32
	B64
	Handle // the result of Descriptor; it never passes through a Phi or Select
)

var typeBits = [...]uint8{Bool: 1, B8: 8, B16: 16, B32: 32, B64: 64, Handle: 32}

var typeMasks = [...]uint64{Bool: 1, B8: 1<<8 - 1, B16: 1<<16 - 1, B32: 1<<32 - 1, B64: 1<<64 - 1, Handle: 1<<32 - 1}

// Bits returns the type's width.
func (t Type) Bits() uint { return uint(typeBits[t]) }

// Bytes returns the type's size in memory.
func (t Type) Bytes() uint32 { return uint32(typeBits[t]) / 8 }

// Mask returns a value with all of the type's bits set.
func (t Type) Mask() uint64 { return typeMasks[t] }

// Signed sign-extends a value of this type.
func (t Type) Signed(bits uint64) int64 { return int64(bits<<(64-t.Bits())) >> (64 - t.Bits()) }

// Flags qualify an instruction.
type Flags uint8

// The flags.
const (
	// Divergent is set by uniformity analysis. On a value, active lanes may differ. On an If, the condition is divergent. On
	// Break and Continue, some lanes of the iteration may not jump. On a Loop, it contains such a jump.
	Divergent Flags = 1 << iota
	// Exact forbids fusing or reassociating a float operation.
	Exact
	// NonUniform marks a Descriptor whose index need not be dynamically uniform.
	NonUniform
	// ReadOnly marks a load from memory that nothing writes while the shader runs.
	ReadOnly
	// Coherent marks an access that must be coherent with the accesses of other waves.
	Coherent
	// MayWrap marks an access whose two offsets may add up past 2³² in a correct shader.
	MayWrap
	// PreferFlat is a hint to flatten an If or unroll a Loop, and PreferBranch is a hint not to. A Select keeps that of its If.
	PreferFlat
	PreferBranch

	// ContractOnly allows a float operation to be fused, but not reassociated or simplified in a way that changes a
	// signed zero, an infinity or a NaN. It shares its bit with a flag of memory accesses.
	ContractOnly = MayWrap
	// Unclobbered marks a load that no write to its memory, and no synchronization, precedes in its invocation. Only the last
	// passes see it, and it shares its bit with a flag of regions.
	Unclobbered = PreferFlat
	// FloatControls are the flags that restrict the optimization of a float operation.
	FloatControls = Exact | ContractOnly
)

// Instr is one instruction.
type Instr struct {
	Op   Op
	Type Type
	// Count is the number of components of a tuple, which only Extract and the memory, image and
	// output operations read. It is 0 for a scalar.
	Count uint8
	Flags Flags
	// Args holds the operands, or for a variadic Op the start and length of a range of Func.Lists.
	Args [3]Value
	// Imm is a constant's bits, or the fields that imm.go gives the Op.
	Imm uint64
}

// Is reports whether any of the flags is set.
func (in *Instr) Is(flags Flags) bool { return in.Flags&flags != 0 }

// Components returns the number of scalars in the result.
func (in *Instr) Components() int { return max(1, int(in.Count)) }

// Line is a source location. The zero Line is unknown.
type Line uint32

const lineBits = 22

// MakeLine encodes an index into Interface.Sources and a 1-based line number. It returns 0 if either is too large.
func MakeLine(file, number uint32) Line {
	if number >= 1<<lineBits || file >= 1<<(32-lineBits) {
		return 0
	}
	return Line(file<<lineBits | number)
}

// File returns an index into Interface.Sources.
func (l Line) File() int { return int(l >> lineBits) }

// Number returns the line number.
func (l Line) Number() int { return int(l & (1<<lineBits - 1)) }

// Func is one entry point with all calls inlined.
type Func struct {
	Instrs []Instr
	// Lists holds the operands of variadic instructions.
	Lists []Value
	// Lines has an entry for each instruction.
	Lines []Line
	// Width is the number of lanes in a subgroup.
	Width int
	// ScratchBytes is the size of each lane's Scratch space.
	ScratchBytes uint32
	// Arrays lists the variables in Scratch space, by offset. Until offsets are folded, the Offset of an access is inside
	// its variable, and an out-of-bounds access is undefined behavior. Passes replace the slice and never modify it.
	Arrays []Range
	// ConstData is the content of the Constant space. Passes replace the slice and never modify it.
	ConstData []byte
	// Interface is shared by all versions of one function and is immutable after the front end.
	Interface *Interface

	// These mark the operations and result types that no instruction has had since the Builder began the function.
	isOpAbsent   [256]bool
	isTypeAbsent [8]bool
}

var emptyFunc = func() (f Func) {
	for op := range f.isOpAbsent {
		f.isOpAbsent[op], f.isTypeAbsent[op%len(f.isTypeAbsent)] = true, true
	}
	return f
}()

// MayContain reports in constant time whether an instruction may have one of the operations. It lets a pass return early.
func (f *Func) MayContain(ops ...Op) bool {
	for _, op := range ops {
		if !f.isOpAbsent[op] {
			return true
		}
	}
	return false
}

// MayHaveType is like MayContain, for the type of a result other than Undef.
func (f *Func) MayHaveType(t Type) bool { return !f.isTypeAbsent[t] }

func (f *Func) recordPresence(in *Instr) {
	f.isOpAbsent[in.Op], f.isTypeAbsent[in.Type&7] = false, false
}

// Replace overwrites an instruction in place.
func (f *Func) Replace(v Value, in Instr) {
	f.Instrs[v] = in
	f.recordPresence(&in)
}

// Range is a byte range.
type Range struct{ Offset, Size uint32 }

// ArrayAt returns the index in Arrays of the variable that holds an offset, or len(Arrays).
func (f *Func) ArrayAt(offset uint32) int {
	return sort.Search(len(f.Arrays), func(i int) bool { return offset < f.Arrays[i].Offset+f.Arrays[i].Size })
}

// At returns the instruction that defines v. Appending to the function invalidates the pointer.
func (f *Func) At(v Value) *Instr { return &f.Instrs[v] }

// End returns one more than the last value.
func (f *Func) End() Value { return Value(len(f.Instrs)) }

// Args returns an instruction's operands, which may include None. The slice can be modified in place.
func (f *Func) Args(v Value) []Value {
	in := &f.Instrs[v]
	if n := opArities[in.Op]; n != variadicArity {
		return in.Args[:n]
	}
	return f.Lists[in.Args[0] : in.Args[0]+in.Args[1]]
}

// Constant returns the bits of a value that is a Const.
func (f *Func) Constant(v Value) (bits uint64, ok bool) {
	in := &f.Instrs[v]
	return in.Imm, in.Op == Const
}

// Component returns scalar i of an operand that is a Vector or a scalar, or None if there is none.
func (f *Func) Component(v Value, i int) Value {
	if f.Instrs[v].Op == Vector {
		if list := f.Args(v); i < len(list) {
			return list[i]
		}
	} else if i == 0 {
		return v
	}
	return None
}

// Phis returns the range of phis that follows an EndIf, Loop or EndLoop. Nops may be among them.
func (f *Func) Phis(marker Value) (first, end Value) {
	end = marker + 1
	for end < f.End() && (f.Instrs[end].Op == Phi || f.Instrs[end].Op == Nop) {
		end++
	}
	return marker + 1, end
}

// EndsInJump reports whether the arm or body that an Else, EndIf or EndLoop closes ends in Break or Continue.
func (f *Func) EndsInJump(marker Value) bool {
	for v := marker - 1; ; v-- {
		if op := f.Instrs[v].Op; op != Nop && op != Const && op != Undef {
			return op == Break || op == Continue
		}
	}
}

// BallotType returns the type that holds a bit for each lane.
func (f *Func) BallotType() Type {
	if f.Width > 32 {
		return B64
	}
	return B32
}

// Resource returns what a Descriptor refers to.
func (f *Func) Resource(descriptor Value) *Resource {
	return &f.Interface.Resources[f.Instrs[descriptor].Imm]
}

// CopyFrom makes f a copy of another function, reusing f's memory.
func (f *Func) CopyFrom(other *Func) {
	instrs, lists, lines := f.Instrs[:0], f.Lists[:0], f.Lines[:0]
	*f = *other
	f.Instrs, f.Lists, f.Lines = append(instrs, other.Instrs...), append(lists, other.Lists...), append(lines, other.Lines...)
}

// Clone returns a copy that shares only the Interface and ConstData.
func (f *Func) Clone() *Func {
	clone := new(Func)
	clone.CopyFrom(f)
	return clone
}

// Content returns views of the bytes that determine what the function computes for a given Interface and Width.
func (f *Func) Content() [][]byte {
	return [][]byte{viewAsBytes(f.Instrs), viewAsBytes(f.Lists), f.ConstData}
}

func viewAsBytes[T Instr | Value](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

// UnsupportedError says that a valid shader needs a feature that the compiler or the target lacks.
type UnsupportedError struct{ Feature string }

func (e *UnsupportedError) Error() string { return e.Feature }

// NewUnsupportedError returns an *UnsupportedError that names a feature.
func NewUnsupportedError(format string, args ...any) error {
	return &UnsupportedError{fmt.Sprintf(format, args...)}
}
