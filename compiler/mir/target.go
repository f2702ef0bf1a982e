package mir

// Target describes a machine to the target-independent passes.
type Target struct {
	Files []RegisterFile // at most MaxFileCount
	Ops   []OpDescriptor // indexed by Op; the entries below FirstTargetOp are ignored
	// ExecMaskState is the state that holds the execution mask. An instruction with a lane operand reads it implicitly.
	ExecMaskState ImplicitState
	// TransientState is the state that is dead at the end of every block, such as a
	// condition code. Writing any other state is a side effect.
	TransientState ImplicitState
	// NarrowResult, if set, changes a Remat instruction so that it gives only some
	// units of its result, and reports whether it could.
	NarrowResult func(in *Instr, offset, size int) bool
}

// MaxFileCount is the maximum number of register files.
const MaxFileCount = 3

// fileAndSpillAreaCount counts the spill areas too. Between spilling and lowering, the
// slots of file n are values of file MaxFileCount+n, and are colored like any other.
const fileAndSpillAreaCount = 2 * MaxFileCount

// MaxUnitCount is the maximum size of a register file, in units.
const MaxUnitCount = 1024

// RegisterFile is a register file. RDNA2 has one of scalar and one of vector
// registers. Gen12 has one whose unit is four bytes, in which scalars pack and
// a lane value takes one unit for each channel, and one of flags.
type RegisterFile struct {
	Name              string
	UnitCount         int
	HintOnlyUnitCount int // units at the top that a value takes only through its Hint or MinRegister; not counted as used
	LaneUnitCount     int // units that hold 32 bits for every lane; zero if the file has no lane values
	MaxMoveUnits      int // most units in one OpMove of whole-wave values; a move is a power of two, aligned to its size
	// IsRoundRobin assigns registers round-robin instead of reusing the lowest, for machines on which reuse causes stalls
	// and the register count does not limit occupancy.
	IsRoundRobin bool
	// ComputeUnitBudget returns the largest number of units that gives the same occupancy as units does. The scheduler stays
	// within it. Nil means UnitCount.
	ComputeUnitBudget func(units int) int
	// MinBudgetUnitCount is the number of units that the scheduler may always use, because fewer would not be faster.
	// The allocator may raise it.
	MinBudgetUnitCount int
	// MaxBudgetUnitCount, if not zero, is the pressure that the scheduler does not add to, whatever the peak is elsewhere.
	MaxBudgetUnitCount int
	// PressureThreshold, if not zero, is the pressure above which a region is reordered for the sake of occupancy.
	PressureThreshold int

	// SlotsPerHostUnit, if not zero, says that this file spills into registers
	// of the file SpillHostFile, which comes later in Target.Files, and not to memory.
	SlotsPerHostUnit int
	SpillHostFile    FileID
	// SpillReserveUnitCount is the number of units that the target needs in this file
	// to expand its OpSpill and OpReload.
	SpillReserveUnitCount int
}

// RegisterUsage is a shader's use of one register file.
type RegisterUsage struct {
	UnitCount int // one more than the highest unit, hosted slots and reserve included
	// SlotCount is the size of the spill area in this file's units. A slot is
	// aligned like its value, and lane and whole-wave values never share one.
	SlotCount               int
	SpillCount, ReloadCount int // instruction counts
	HostBase                Reg // the first unit of SpillHostFile that holds this file's slots
	ReserveBase             Reg // the first of SpillReserveUnitCount units, if SlotCount is not zero
}

// ImplicitState is a set of implicit operands: the execution mask, condition codes, address spaces, the order of exports.
// The target defines the bits.
type ImplicitState uint16

// Op is an opcode. Targets number theirs from FirstTargetOp.
type Op uint16

// The pseudo-instructions. Where a whole-wave value or a constant is copied to a
// lane value, each of its units fills one lane register. Nothing copies a lane
// value to a whole-wave value, and copies ignore the Mods of a value.
const (
	OpNop       Op = iota // removed; overwrite an Op with it to delete an instruction
	OpInput               // see Func.AddInput
	OpUndef               // defines a value and writes nothing
	OpPhi                 // one use for each edge; see Func.AddEdge
	OpCollect             // one definition made of its uses in order
	OpSplit               // definitions that are consecutive parts of its use; an Undef with a Size skips units
	OpKeepAlive           // keeps its uses live up to here, for a path that has no edge

	// These four remain after allocation. Their expansion must preserve all State. Each allocated operand still has a
	// Value, which gives its class.

	OpMove   // one lane register or up to File.MaxMoveUnits units, from a register or a constant
	OpSwap   // exchanges its two definitions: one lane register or one unit each
	OpSpill  // stores its use at slot Imm[0]
	OpReload // loads its definition from slot Imm[0]

	FirstTargetOp

	OpCopy = OpCollect // with one use
)

// InstrFlags tell the shared passes how to treat an instruction.
type InstrFlags uint16

const (
	// SideEffect keeps an instruction whose results are unused.
	SideEffect InstrFlags = 1 << iota
	// Fence is a SideEffect that nothing is scheduled across.
	Fence
	// Prologue marks the instructions that set the mask at the start of a
	// block. Lane values are neither copied nor spilled before their end.
	Prologue
	// Epilogue marks the instructions that change the mask at the end of a
	// block. The copies for lane phis go before them.
	Epilogue
	// Branch marks the jumps that end a block. The copies for whole-wave phis go
	// before them. A jump to an exit that needs no value can instead be a
	// Fence in the body, with no edge.
	Branch
	// Remat marks an instruction whose result, in each lane, depends only on that lane's operands. If it has one
	// definition and accesses no state, it can be rematerialized instead of spilled.
	Remat
	// PreferOrder instructions keep their relative order in the latency schedule.
	PreferOrder
	// ReadsLate marks an instruction that reads its uses some time after it issues, so that overwriting them costs a wait.
	ReadsLate
	// hasTiedUse is set by dead code elimination if a use is Tied or PreferTied.
	hasTiedUse

	// FirstTargetFlag and the bits above it are target-specific.
	FirstTargetFlag InstrFlags = 1 << 9

	// pinnedFlags instructions are never removed or moved.
	pinnedFlags = Fence | Prologue | Epilogue | Branch
)

// OpDescriptor describes an opcode.
type OpDescriptor struct {
	Name                      string
	Flags                     InstrFlags
	ReadStates, WrittenStates ImplicitState
	// Latency is the time until the result is ready, in units of the time
	// that a simple instruction takes to issue.
	Latency uint16
}

var pseudoOps = [FirstTargetOp]OpDescriptor{
	OpNop:       {Name: "nop"},
	OpInput:     {Name: "input"},
	OpUndef:     {Name: "undef"},
	OpPhi:       {Name: "phi"},
	OpCollect:   {Name: "collect"},
	OpSplit:     {Name: "split"},
	OpKeepAlive: {Name: "keep", Flags: Fence},
	OpMove:      {Name: "move"},
	OpSwap:      {Name: "swap"},
	OpSpill:     {Name: "spill"},
	OpReload:    {Name: "reload"},
}

// LookupOpDescriptor describes an opcode of the target or a pseudo-instruction.
func (t *Target) LookupOpDescriptor(op Op) *OpDescriptor {
	if op < FirstTargetOp {
		return &pseudoOps[op]
	}
	return &t.Ops[op]
}

// isHintOnly reports whether a value takes unit at of a file only through its Hint.
func (t *Target) isHintOnly(file FileID, at int) bool {
	return file < MaxFileCount && at >= t.Files[file].UnitCount-t.Files[file].HintOnlyUnitCount
}
