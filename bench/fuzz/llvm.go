package fuzz

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shaderbench/shaderbench/compiler"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// kernelTranslator writes the unoptimized IR of a portable program as an HSA kernel in LLVM IR.
type kernelTranslator struct {
	*ir.Func
	body strings.Builder
	// declarations is the set of the intrinsics that the body calls.
	declarations   map[string]bool
	temporaryCount int
	// currentBlock is empty after a terminator.
	currentBlock string
	// incomingEdges holds the predecessors of the block that starts at each marker.
	incomingEdges map[ir.Value][]phiEdge
	// joinMarkers lists the markers of the blocks that can have phis.
	joinMarkers []ir.Value
	err         error
}

// phiEdge is a predecessor block, and the phi operand that it supplies.
type phiEdge struct {
	block        string
	operandIndex int
}

// TranslateToLLVM returns the script's shader as a kernel for the AMDGPU back end. The program must be portable.
func (s *Script) TranslateToLLVM() (string, error) {
	const anyWaveWidth = 64
	f, err := new(compiler.Compiler).Reference(compiler.Shader{SPIRV: s.Module}, anyWaveWidth)
	if err != nil {
		return "", err
	}
	t := &kernelTranslator{Func: f, declarations: map[string]bool{}, currentBlock: "entry", incomingEdges: map[ir.Value][]phiEdge{}}
	for _, array := range f.Arrays {
		t.writeLine("%%array%d = alloca [%d x i32], align 8, addrspace(5)", array.Offset, (array.Size+3)/4)
	}
	isLive := findLiveValues(f)
	for v := range f.End() {
		if isLive[v] {
			t.translateInstruction(v)
		}
	}
	t.writeLine("ret void")
	var replacements, parameters []string
	for _, marker := range t.joinMarkers {
		replacements = append(replacements, formatPhiPlaceholder(marker), t.formatPhis(marker, isLive))
	}
	for binding, name := range bufferNames {
		if s.emitter.isDeclared(bindingKind, uint32(binding)) {
			parameters = append(parameters, "ptr addrspace(1) noalias %"+name)
		}
	}
	var out strings.Builder
	if size := f.Interface.SharedBytes; size > 0 {
		fmt.Fprintf(&out, "@shared = internal addrspace(3) global [%d x i8] undef, align 4\n\n", size)
	}
	if len(f.ConstData) > 0 {
		escaped := strings.ReplaceAll(fmt.Sprintf(" % x", f.ConstData), " ", `\`)
		fmt.Fprintf(&out, "@constants = internal addrspace(4) constant [%d x i8] c\"%s\", align 8\n\n", len(f.ConstData), escaped)
	}
	fmt.Fprintf(&out, "define amdgpu_kernel void @main(%s) #0 !reqd_work_group_size !0 {\nentry:\n%s}\n\n",
		strings.Join(parameters, ", "), strings.NewReplacer(replacements...).Replace(t.body.String()))
	for _, declaration := range slices.Sorted(maps.Keys(t.declarations)) {
		fmt.Fprintln(&out, declaration)
	}
	fmt.Fprintf(&out, "\nattributes #0 = { \"amdgpu-flat-work-group-size\"=\"%[1]d,%[1]d\" %[2]s }\n!0 = !{i32 %[1]d, i32 1, i32 1}\n", f.Interface.Invocations(), unusedInputAttributes)
	return out.String(), t.err
}

// unusedInputAttributes keep a kernel from requesting registers that it does not read. llc does not infer them.
const unusedInputAttributes = `"amdgpu-no-dispatch-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-flat-scratch-init"`

// findLiveValues marks the instructions that have effects, and all that they depend on.
func findLiveValues(f *ir.Func) []bool {
	isLive := make([]bool, f.End())
	var mark func(v ir.Value)
	mark = func(v ir.Value) {
		if !isLive[v] {
			isLive[v] = true
			for _, operand := range f.Args(v) {
				mark(operand)
			}
		}
	}
	for v := range f.End() {
		if f.At(v).Op.Has(ir.Effect) {
			mark(v)
		}
	}
	return isLive
}

func (t *kernelTranslator) writeLine(format string, args ...any) {
	fmt.Fprintf(&t.body, "  "+format+"\n", args...)
}

// emitTemporary writes an instruction and returns the name of its result.
func (t *kernelTranslator) emitTemporary(format string, args ...any) string {
	t.temporaryCount++
	name := fmt.Sprintf("%%t%d", t.temporaryCount)
	t.writeLine("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func formatIntegerType(t ir.Type) string { return fmt.Sprint("i", t.Bits()) }

// formatValue returns an operand without its type. Every value is an integer, and float operations cast it.
func (t *kernelTranslator) formatValue(v ir.Value) string {
	switch in := t.At(v); in.Op {
	case ir.Const, ir.Undef:
		return fmt.Sprint(in.Type.Signed(in.Imm))
	default:
		return fmt.Sprintf("%%v%d", v)
	}
}

func (t *kernelTranslator) formatOperand(v ir.Value) string {
	return formatIntegerType(t.TypeOf(v)) + " " + t.formatValue(v)
}

func formatLabel(marker ir.Value) string { return fmt.Sprint("b", marker) }

func formatPhiPlaceholder(marker ir.Value) string { return fmt.Sprintf("<phis %d>", marker) }

// emitBranch ends the current block, if there is one, with a branch to the block that starts at marker.
func (t *kernelTranslator) emitBranch(marker ir.Value, operandIndex int) {
	if t.currentBlock != "" {
		t.writeLine("br label %%%s", formatLabel(marker))
		t.incomingEdges[marker], t.currentBlock = append(t.incomingEdges[marker], phiEdge{t.currentBlock, operandIndex}), ""
	}
}

// startBlock leaves a placeholder for the phis, since a loop's back edges come later.
func (t *kernelTranslator) startBlock(marker ir.Value) {
	t.currentBlock = formatLabel(marker)
	fmt.Fprintf(&t.body, "%s:\n", t.currentBlock)
	if op := t.At(marker).Op; op != ir.If && op != ir.Else {
		t.body.WriteString(formatPhiPlaceholder(marker))
		t.joinMarkers = append(t.joinMarkers, marker)
	}
}

func (t *kernelTranslator) formatPhis(marker ir.Value, isLive []bool) string {
	var out strings.Builder
	for v, end := t.Phis(marker); v < end; v++ {
		if t.At(v).Op != ir.Phi || !isLive[v] {
			continue
		}
		var incoming []string
		for _, edge := range t.incomingEdges[marker] {
			incoming = append(incoming, fmt.Sprintf("[ %s, %%%s ]", t.formatValue(t.Args(v)[edge.operandIndex]), edge.block))
		}
		if incoming == nil { // the block is unreachable
			fmt.Fprintf(&out, "  %s = freeze %s poison\n", t.formatValue(v), formatIntegerType(t.TypeOf(v)))
		} else {
			fmt.Fprintf(&out, "  %s = phi %s %s\n", t.formatValue(v), formatIntegerType(t.TypeOf(v)), strings.Join(incoming, ", "))
		}
	}
	return out.String()
}

func (t *kernelTranslator) translateInstruction(v ir.Value) {
	switch in := t.At(v); in.Op {
	case ir.Nop, ir.Const, ir.Undef, ir.Phi, ir.Descriptor, ir.Vector:
	case ir.If:
		t.writeLine("br %s, label %%%s, label %%%s", t.formatOperand(in.Args[0]), formatLabel(v), formatLabel(in.Link()))
		t.startBlock(v)
	case ir.Else:
		t.emitBranch(in.Link(), 0)
		t.startBlock(v)
	case ir.EndIf:
		t.emitBranch(v, 1)
		t.startBlock(v)
	case ir.Loop:
		t.emitBranch(v, 0)
		t.startBlock(v)
	case ir.EndLoop:
		t.emitBranch(in.Link(), in.Edge())
		t.startBlock(v)
	case ir.Continue:
		t.emitBranch(in.Link(), in.Edge())
	case ir.Break:
		t.emitBranch(t.At(in.Link()).Link(), in.Edge())
	case ir.Barrier:
		t.declarations["declare void @llvm.amdgcn.s.barrier()"] = true
		t.writeLine(`fence syncscope("workgroup") release`)
		t.writeLine("call void @llvm.amdgcn.s.barrier()")
		t.writeLine(`fence syncscope("workgroup") acquire`)
	case ir.Store:
		t.writeLine("store %s, %s", t.formatOperand(in.Args[2]), t.emitPointer(in, 0))
	case ir.Load:
		if in.Count == 0 {
			t.writeLine("%s = load %s, %s", t.formatValue(v), formatIntegerType(in.Type), t.emitPointer(in, 0))
		}
	case ir.Extract: // of a load; nothing is stored in between
		t.writeLine("%s = load %s, %s", t.formatValue(v), formatIntegerType(in.Type), t.emitPointer(t.At(in.Args[0]), uint32(in.Imm)*in.Type.Bytes()))
	case ir.Atomic:
		operation := strings.TrimPrefix(in.Combine().String(), "s")
		if in.Combine() == ir.Exchange {
			operation = "xchg"
		}
		t.writeLine(`%s = atomicrmw %s %s, %s syncscope("agent") monotonic`, t.formatValue(v), operation, t.emitPointer(in, 0), t.formatOperand(in.Args[2]))
	default:
		t.writeLine("%s = %s", t.formatValue(v), t.translateArithmetic(in))
	}
}

// emitPointer returns the address of a memory operation, with its type.
func (t *kernelTranslator) emitPointer(in *ir.Instr, displacement uint32) string {
	access := in.Access()
	pointerType, base, offset := "ptr addrspace(3)", "@shared", access.Offset+displacement
	switch access.Space {
	case ir.Buffer:
		pointerType, base = "ptr addrspace(1)", "%"+bufferNames[t.Resource(in.Args[1]).Binding]
	case ir.Scratch:
		array := t.Arrays[t.ArrayAt(access.Offset)]
		pointerType, base, offset = "ptr addrspace(5)", fmt.Sprintf("%%array%d", array.Offset), offset-array.Offset
	case ir.Constant:
		pointerType, base = "ptr addrspace(4)", "@constants"
	case ir.Shared:
	default:
		t.err = fmt.Errorf("address space %d has no translation to LLVM IR", access.Space)
	}
	index := t.formatValue(in.Args[0])
	if offset != 0 {
		index = t.emitTemporary("add i32 %s, %d", index, offset)
	}
	return pointerType + " " + t.emitTemporary("getelementptr inbounds i8, %s %s, i32 %s", pointerType, base, index)
}
