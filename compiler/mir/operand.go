package mir

// Value is an index into Func.Values. Zero is no value.
type Value uint32

// Reg is a position in a register file, counted in that file's units.
type Reg uint16

// NoReg is no register.
const NoReg Reg = 0xffff

// FileID is an index into Target.Files.
type FileID uint8

// Class describes the registers that a value needs.
type Class struct {
	File  FileID
	Size  uint8 // consecutive units; for a lane value, a multiple of File.LaneUnitCount
	Align uint8 // a power of two, or zero; a lane value is also aligned to File.LaneUnitCount
	Flags ClassFlags
}

// ClassFlags qualify a Class.
type ClassFlags uint8

const (
	// WholeWave marks a whole-wave value: one that is written regardless of the execution mask, or that has a nonstandard
	// lane layout. It is live on the linear CFG, and never takes a register that is live in an inactive lane. Every
	// value of a file without LaneUnitCount must have this flag.
	WholeWave ClassFlags = 1 << iota
	// NoSpill keeps a value in registers. Such values must be few. A lane value that is read while all lanes are
	// temporarily enabled needs it, since a reload there would overwrite inactive lanes. An OpCopy adds it at no cost.
	NoSpill

	// FirstTargetClassFlag and the bits above it are target-specific. Reloads and temporaries inherit them.
	FirstTargetClassFlag ClassFlags = 1 << 4
)

// getCFGMask returns the CFG on which values of the class are live.
func (c Class) getCFGMask() CFGMask { return LogicalCFG << c.getCFGIndex() }

// getCFGIndex is 0 for lane values and 1 for whole-wave values.
func (c Class) getCFGIndex() int { return int(c.Flags & WholeWave) }

// computePressureUnits returns the units that a value adds to the register pressure.
func (c Class) computePressureUnits() int { return int(max(c.Size, c.Align)) }

// isCompatible reports whether values of the two classes can use the same registers.
func (c Class) isCompatible(other Class) bool {
	return c.File == other.File && c.getCFGIndex() == other.getCFGIndex()
}

// ValueConstraints describes a value.
type ValueConstraints struct {
	Class
	Hint        Reg // a register to take if it is free, or NoReg
	MinRegister Reg // the lowest register allowed; give it only to short-lived results of OpCollect
	// originalValue is the value that a reload or a slot stands for. Only the allocation checker sets and reads it.
	originalValue Value
}

// OperandKind says what an operand is.
type OperandKind uint8

// The kinds of operand.
const (
	KindUndef OperandKind = iota // the contents do not matter
	KindValue
	KindConst
	KindFixed // a register outside allocation, with a target-specific number
)

// OperandFlags constrain the register of an operand.
type OperandFlags uint8

const (
	// Tied on a use puts the first definition in the same registers. The use, which may be a constant or undefined, is
	// copied there first if necessary.
	Tied OperandFlags = 1 << iota
	// PreferTied on a use is a hint for the same assignment as Tied. It never causes a copy.
	PreferTied
	// ReadWrite on a use means that the instruction also writes the value, or a part of it, in place. Such a mutable
	// value needs no phis.
	ReadWrite
	// LateKill on a use makes it interfere with every definition. Whole-wave uses always interfere with lane
	// definitions, and lane uses with whole-wave definitions.
	LateKill
	// EarlyClobber on a definition makes it interfere with every use that is not Tied.
	EarlyClobber
	// Kill is set by the allocator on the last use of a value and on a
	// definition that nothing reads.
	Kill
)

// Operand is a definition or a use.
type Operand struct {
	Value Value  // or the bits of a constant
	Reg   Reg    // after allocation: the first unit, Offset included
	Mods  uint16 // target-specific
	operandAttributes
}

// operandAttributes is nested because Go keeps a struct in registers only if it has at most four fields.
type operandAttributes struct {
	Offset uint8 // first unit within the value; uses only
	Size   uint8 // units; zero means the whole value, and the allocator fills it in
	Kind   OperandKind
	Flags  OperandFlags
}

// NewVirtualOperand returns an operand for all of virtual register v.
func NewVirtualOperand(v Value) Operand {
	return Operand{Value: v, operandAttributes: operandAttributes{Kind: KindValue}}
}

// NewSubRegisterOperand returns a use of size units of v, from offset. It keeps all of v live, whereas OpSplit gives each
// part its own live range.
func NewSubRegisterOperand(v Value, offset, size int) Operand {
	return Operand{Value: v, operandAttributes: operandAttributes{Kind: KindValue, Offset: uint8(offset), Size: uint8(size)}}
}

// NewConstOperand is a constant. In OpCollect it fills one register, unless given a Size.
func NewConstOperand(bits uint32) Operand {
	return Operand{Value: Value(bits), operandAttributes: operandAttributes{Kind: KindConst}}
}

// NewFixedOperand is a register outside allocation. Instr.Reads and Instr.Writes order its uses.
func NewFixedOperand(r Reg) Operand {
	return Operand{Reg: r, operandAttributes: operandAttributes{Kind: KindFixed}}
}

// NewUndefOperand is an operand whose bits do not matter. In OpCollect it leaves one
// register as it is, unless given a Size.
func NewUndefOperand() Operand { return Operand{} }

// NewSizedUndefOperand is an Undef of some units.
func NewSizedUndefOperand(size int) Operand {
	return Operand{operandAttributes: operandAttributes{Size: uint8(size)}}
}

// newPhysicalOperand returns an operand for size units of v, starting at register r.
func newPhysicalOperand(v Value, r Reg, size uint8) Operand {
	return Operand{Value: v, Reg: r, operandAttributes: operandAttributes{Kind: KindValue, Size: size}}
}

// WithMods returns o with other Mods.
func (o Operand) WithMods(mods uint16) Operand {
	o.Mods = mods
	return o
}

// WithFlags returns o with more flags.
func (o Operand) WithFlags(flags OperandFlags) Operand {
	o.Flags |= flags
	return o
}

// IsValue reports whether o is allocated.
func (o Operand) IsValue() bool { return o.Kind == KindValue }

// getValueOrZero returns the value, or zero for another kind of operand. Tables have a dummy entry at index zero, so
// that the hot loops need no branch.
func (o Operand) getValueOrZero() Value {
	if o.Kind != KindValue {
		o.Value = 0
	}
	return o.Value
}

// getKillBit returns 1 if o has the Kill flag, and otherwise 0.
func (o Operand) getKillBit() int32 { return int32(o.Flags / Kill & 1) }

// Bits returns the bits of a constant.
func (o Operand) Bits() uint32 { return uint32(o.Value) }
