package lanes

import "math"

// A Routine is a list of operations on a register file that is given when it runs, for machines
// whose instructions each cover a part of a wave, of up to MaxRoutineLanes lanes.
type Routine struct {
	operations []operation
	wordCount  int // the minimum length of the register file
}

// MaxRoutineLanes is the most lanes that one operation of a Routine covers.
const MaxRoutineLanes = 16

// Operand is an operand of a Routine. The zero value is the array at the start of the file.
type Operand struct {
	value uint32 // a byte offset, or an immediate
	kind  uint8
}

const (
	arrayOperand = iota
	scalarOperand
	immediateOperand
)

// NewArrayOperand returns the operand of consecutive words from index on.
func NewArrayOperand(index int) Operand { return Operand{uint32(4 * index), arrayOperand} }

// NewScalarOperand returns the operand that broadcasts the word at index to every lane.
func NewScalarOperand(index int) Operand { return Operand{uint32(4 * index), scalarOperand} }

// NewImmediateOperand returns a source with one value in every lane.
func NewImmediateOperand(value uint32) Operand { return Operand{value, immediateOperand} }

// LaneControl selects an operation's active lanes: the wave's mask, shifted down to the first lane and limited to the lane mask,
// plus the forced lanes.
type LaneControl struct {
	LaneMask, ForcedMask uint32
	// FlagBit is the bit offset in the register file of lane 0 of the operation's flag. The flag lies within one word.
	FlagBit   uint16
	FirstLane uint8
	FlagMode  FlagMode
}

// FlagMode says what an operation does with its flag.
type FlagMode uint8

// The flag modes. SetsFlag may be added to one of the others.
const (
	IfSet    FlagMode = 1 << iota // only the lanes whose bit is set run
	IfClear                       // only the others
	FlagIsA                       // the first source is all ones where the bit is set, and else zero
	SetsFlag                      // the lanes that run put the sign of their result in their bit
)

type operation struct {
	dst, a, b, c Operand
	control      LaneControl
	op           Op
	laneSpan     uint8
}

// The spans of an operation.
const (
	spanOneLane = iota
	spanOneVector
	spanTwoVectors
)

// Append adds dst = op(a, b, c) to the end. The destination must be in the file.
// All sources are read before dst is written.
func (r *Routine) Append(op Op, control LaneControl, dst, a, b, c Operand) {
	all := control.LaneMask | control.ForcedMask
	if op >= opCount || dst.kind == immediateOperand || all >= 1<<MaxRoutineLanes {
		panic("lanes: Routine.Append: invalid op, destination or lane mask")
	}
	span := uint8(spanOneVector)
	if all <= 1 {
		span = spanOneLane
	} else if all > math.MaxUint8 {
		span = spanTwoVectors
	}
	r.operations = append(r.operations, operation{dst, a, b, c, control, op, span})
	r.wordCount = max(r.wordCount, int(control.FlagBit/32)+1, dst.computeEndIndex(), a.computeEndIndex(), b.computeEndIndex(), c.computeEndIndex())
}

func (p Operand) computeEndIndex() int {
	if p.kind == immediateOperand {
		return 0
	}
	return int(p.value/4) + MaxRoutineLanes
}

// Len returns the number of operations.
func (r *Routine) Len() int { return len(r.operations) }

// Reset removes every operation.
func (r *Routine) Reset() { *r = Routine{operations: r.operations[:0]} }

// Run executes the operations from first to end. It is fastest if the file is aligned to 32 bytes.
func (r *Routine) Run(first, end int, file []uint32, mask uint32) {
	if first < end {
		runRoutine(r.operations[first:end], file[:r.wordCount], mask)
	}
}

func (p Operand) readLane(file []uint32, i int) uint32 {
	switch p.kind {
	case arrayOperand:
		return file[int(p.value/4)+i]
	case scalarOperand:
		return file[p.value/4]
	}
	return p.value
}

func portableRunRoutine(operations []operation, file []uint32, mask uint32) {
	for _, o := range operations {
		flagWord, shift := &file[o.control.FlagBit/32], o.control.FlagBit%32
		lanes, flag := mask>>(o.control.FirstLane&31)&o.control.LaneMask|o.control.ForcedMask, *flagWord>>shift
		if o.control.FlagMode&IfSet != 0 {
			lanes &= flag
		} else if o.control.FlagMode&IfClear != 0 {
			lanes &^= flag
		}
		var results [MaxRoutineLanes]uint32
		var signs uint32
		for i := range IterateMask(uint64(lanes)) {
			a := o.a.readLane(file, i)
			if o.control.FlagMode&FlagIsA != 0 {
				a = -(flag >> i & 1)
			}
			results[i] = scalarFunctions[o.op](a, o.b.readLane(file, i), o.c.readLane(file, i))
			signs |= results[i] >> 31 << i
		}
		for i := range IterateMask(uint64(lanes)) {
			file[int(o.dst.value/4)+i] = results[i]
		}
		if o.control.FlagMode&SetsFlag != 0 {
			*flagWord = *flagWord&^(lanes<<shift) | signs<<shift
		}
	}
}
