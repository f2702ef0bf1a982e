package sim

import (
	"errors"
	"fmt"
)

// FaultKind says why a shader was stopped.
type FaultKind uint8

// The first three kinds leave a result unchecked. The others prove the code wrong.
const (
	StepLimitExceeded  FaultKind = iota + 1 // wrong only if the reference finishes
	UnsupportedFeature                      // a valid instruction or message that the simulator lacks
	UndefinedBehavior                       // the reference interpreter detected undefined behaviour

	IllegalInstruction // bytes that do not decode, or operands that the hardware forbids
	UninitializedRead  // a result depends on a register lane that was never written
	MissingWait        // a register was accessed before its counter wait or scoreboard token
	EmptyExecMask      // an instruction that must be skipped ran with no active lane
	HelperSideEffect   // a helper lane stored, or a dead lane was exported
	Hazard             // a sequence of instructions that triggers a hardware hazard
	InvalidAccess      // an invalid descriptor or address
	InvalidControlFlow // a jump out of the code, a deadlock, or an invalid termination
)

var faultKindNames = [...]string{"", "out of steps", "not modelled", "undefined behaviour", "illegal instruction",
	"unwritten register", "missing wait", "empty mask", "helper side effect", "hazard", "bad access", "bad control flow"}

func (k FaultKind) String() string { return faultKindNames[k] }

// IsMiscompile reports whether the fault alone proves the machine code wrong.
func (k FaultKind) IsMiscompile() bool { return k >= IllegalInstruction }

// Fault is the error with which checked execution stops.
type Fault struct {
	Kind FaultKind
	// Offset is the instruction's position in the code, in bytes.
	Offset uint32
	// Instruction is its disassembly, or empty if the fault is not attributed to an instruction.
	Instruction string
	Detail      string
}

// Faultf returns a fault that is not yet attributed to an instruction.
func Faultf(kind FaultKind, format string, args ...any) *Fault {
	return &Fault{Kind: kind, Detail: fmt.Sprintf(format, args...)}
}

func (f *Fault) Error() string {
	if f.Instruction == "" {
		return fmt.Sprintf("%s: %s", f.Kind, f.Detail)
	}
	return fmt.Sprintf("%s at %#x (%s): %s", f.Kind, f.Offset, f.Instruction, f.Detail)
}

// ExtractFaultKind returns the kind of the fault within err, or 0 if there is none.
func ExtractFaultKind(err error) FaultKind {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault.Kind
	}
	return 0
}
