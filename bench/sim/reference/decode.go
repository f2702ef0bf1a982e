package reference

import (
	"github.com/shaderbench/shaderbench/bench/sim/lanes"
	"github.com/shaderbench/shaderbench/compiler/ir"
)

// virtualRegister indexes a register, which has 32 bits for each lane, or one bit for a Bool.
type virtualRegister int32

// Read-only registers, in addition to the constants.
const (
	zeroRegister virtualRegister = iota
	undefinedRegister
)

// scalarRegisters holds the registers of one value. high is zeroRegister unless the value has 64 bits.
type scalarRegisters struct {
	lowRegister, highRegister virtualRegister
	typ                       ir.Type
}

// decodedInstr is an IR instruction with its handler, registers and jump targets resolved.
type decodedInstr struct {
	// handler is nil in the common case, which applies op to src0, src1 and src2.
	handler               func(*wave, *decodedInstr)
	op                    lanes.Op
	wasExecuted           bool
	dst, src0, src1, src2 virtualRegister // the low registers of the first result and operands

	comparisonDomain lanes.ComparisonDomain
	relation         lanes.Relation
	frameIndex       int32 // for a marker: the depth of its region
	jumpTarget       int32 // for a marker: the index of the instruction that it may jump to
	skipTarget       int32 // the marker that closes the arm or loop which comes next

	instr         *ir.Instr
	value         ir.Value
	results, args []scalarRegisters
}

// program is a decoded function.
type program struct {
	function        *ir.Func
	waveSize        int
	code            []decodedInstr
	registerCount   int
	constants       []constantRegister
	scalarArena     []scalarRegisters
	maxNestingDepth int
	hasBarrier      bool
	hasDemote       bool
}

type constantRegister struct {
	register virtualRegister
	bits     uint32
}

type decoder struct {
	program
	registersByValue  [][]scalarRegisters
	constantRegisters map[uint32]virtualRegister
	markerIndices     []int32    // for each marker
	regionEnds        []ir.Value // the marker that ends each open arm or loop
	frameIndexByLoop  map[ir.Value]int32
	currentValue      ir.Value
}

func decodeFunc(f *ir.Func, width int) program {
	d := &decoder{
		program:          program{function: f, waveSize: width, registerCount: int(undefinedRegister) + 1, code: make([]decodedInstr, 0, len(f.Instrs))},
		registersByValue: make([][]scalarRegisters, len(f.Instrs)), markerIndices: make([]int32, len(f.Instrs)+1),
		constantRegisters: map[uint32]virtualRegister{0: zeroRegister}, regionEnds: []ir.Value{f.End()}, frameIndexByLoop: map[ir.Value]int32{},
	}
	for v := range f.End() {
		d.currentValue = v
		switch in := f.At(v); {
		case in.Op == ir.Nop || in.Op == ir.Phi || in.Op == ir.Const || in.Op == ir.Undef:
		case in.Op.IsMarker():
			d.decodeMarker(in)
		case !d.tryAliasRegisters(in):
			d.decodeInstruction(in)
		}
	}
	d.markerIndices[f.End()] = int32(len(d.code))
	for i := range d.code {
		s := &d.code[i]
		s.jumpTarget, s.skipTarget = d.markerIndices[s.jumpTarget], d.markerIndices[s.skipTarget]
	}
	d.allocateRegisters()
	return d.program
}

func (d *decoder) internConstant(bits uint32) virtualRegister {
	if _, ok := d.constantRegisters[bits]; !ok {
		d.constantRegisters[bits] = d.newRegister()
		d.constants = append(d.constants, constantRegister{d.constantRegisters[bits], bits})
	}
	return d.constantRegisters[bits]
}

func (d *decoder) newRegister() virtualRegister {
	d.registerCount++
	return virtualRegister(d.registerCount - 1)
}

func (d *decoder) newScalar(t ir.Type) scalarRegisters {
	s := scalarRegisters{lowRegister: d.newRegister(), typ: t}
	if t == ir.B64 {
		s.highRegister = d.newRegister()
	}
	return s
}

// allocateScalars returns an empty slice with capacity n from an arena, to reduce allocations.
func (p *program) allocateScalars(n int) []scalarRegisters {
	if len(p.scalarArena) < n {
		p.scalarArena = make([]scalarRegisters, max(n, 1024))
	}
	list := p.scalarArena[:0:n]
	p.scalarArena = p.scalarArena[n:]
	return list
}

// mapValue returns the components of v, and assigns their registers on first use.
func (d *decoder) mapValue(v ir.Value) []scalarRegisters {
	if d.registersByValue[v] != nil {
		return d.registersByValue[v]
	}
	switch in := d.function.At(v); {
	case in.Type == ir.Void:
	case in.Op == ir.Const:
		d.registersByValue[v] = []scalarRegisters{{d.internConstant(uint32(in.Imm)), d.internConstant(uint32(in.Imm >> 32)), in.Type}}
	case in.Op == ir.Undef:
		d.registersByValue[v] = []scalarRegisters{{lowRegister: undefinedRegister, typ: in.Type}}
	default:
		d.registersByValue[v] = d.allocateScalars(in.Components())
		for range in.Components() {
			d.registersByValue[v] = append(d.registersByValue[v], d.newScalar(in.Type))
		}
	}
	return d.registersByValue[v]
}

// appendPaddedOperand appends exactly n components of an operand, with zeros for those that it lacks.
func (d *decoder) appendPaddedOperand(list []scalarRegisters, v ir.Value, n int) []scalarRegisters {
	parts := d.mapValue(v)
	parts = parts[:min(n, len(parts))]
	for list = append(list, parts...); n > len(parts); n-- {
		list = append(list, scalarRegisters{})
	}
	return list
}

// tryAliasRegisters decodes an instruction whose result can share its operands' registers, and reports whether it did.
func (d *decoder) tryAliasRegisters(in *ir.Instr) bool {
	var parts []scalarRegisters
	first := func(i int) scalarRegisters { return d.mapValue(in.Args[i])[0] }
	switch {
	case in.Op == ir.Vector:
		for _, arg := range d.function.Args(d.currentValue) {
			parts = d.appendPaddedOperand(parts, arg, 1)
		}
	case in.Op == ir.Extract:
		parts = d.mapValue(in.Args[0])[in.Imm:][:1]
	case in.Op == ir.UConvert && in.From() != ir.Bool && in.Type >= min(in.From(), ir.B32):
		parts = []scalarRegisters{{lowRegister: first(0).lowRegister, typ: in.Type}}
		if in.From() == in.Type {
			parts[0] = first(0)
		}
	default:
		return false
	}
	d.registersByValue[d.currentValue] = parts
	return true
}

func (d *decoder) emitInstruction(s decodedInstr) *decodedInstr {
	s.instr, s.value = d.function.At(d.currentValue), d.currentValue
	s.skipTarget = int32(d.regionEnds[len(d.regionEnds)-1])
	d.code = append(d.code, s)
	return &d.code[len(d.code)-1]
}

func (d *decoder) decodeInstruction(in *ir.Instr) {
	s := decodedInstr{results: d.mapValue(d.currentValue), handler: opHandlers[in.Op]}
	if in.Op.IsImage() {
		s.args = d.decodeImageOperands(d.function.ImageArgs(d.currentValue))
	} else {
		s.args = d.allocateScalars(3)
		for _, arg := range d.function.Args(d.currentValue) {
			s.args = d.appendPaddedOperand(s.args, arg, max(1, len(d.mapValue(arg))))
		}
	}
	switch {
	case in.Op.Has(ir.Arithmetic):
		d.decodeArithmetic(in, &s)
	case in.Op == ir.Barrier && in.Imm&ir.BarrierWorkgroup != 0 && d.function.Interface.Stage == ir.Compute:
		d.hasBarrier = true
	case in.Op == ir.Demote:
		d.hasDemote = true
	case in.Op == ir.Barrier:
		return
	}
	d.emitInstruction(s)
}

// decodeMarker decodes a part of the region tree, after the phi copies of the edge that it ends.
func (d *decoder) decodeMarker(in *ir.Instr) {
	v, s := d.currentValue, decodedInstr{handler: opHandlers[in.Op], jumpTarget: int32(in.Link())}
	switch in.Op {
	case ir.If:
		s.args = d.mapValue(in.Args[0])
	case ir.Else:
		d.emitPhiCopies(in.Link(), 0)
	case ir.EndIf:
		d.emitPhiCopies(v, 1)
	case ir.Loop:
		d.emitPhiCopies(v, 0)
		d.frameIndexByLoop[v] = int32(len(d.regionEnds) - 1)
	case ir.Break:
		d.emitPhiCopies(d.function.RegionEnd(in.Link()), in.Edge())
	default:
		d.emitPhiCopies(in.Link(), in.Edge())
	}
	if in.Op == ir.Else || in.Op == ir.EndIf || in.Op == ir.EndLoop {
		d.regionEnds = d.regionEnds[:len(d.regionEnds)-1]
	}
	if s.frameIndex = int32(len(d.regionEnds) - 1); in.Op == ir.Break || in.Op == ir.Continue {
		s.frameIndex = d.frameIndexByLoop[in.Link()]
	}
	if in.Op == ir.If || in.Op == ir.Else || in.Op == ir.Loop {
		d.regionEnds = append(d.regionEnds, in.Link())
		d.maxNestingDepth = max(d.maxNestingDepth, len(d.regionEnds))
	}
	d.markerIndices[v] = int32(len(d.code))
	d.emitInstruction(s)
}

// emitPhiCopies copies one operand of each phi after a marker. An operand that is
// itself one of those phis is first copied to a temporary.
func (d *decoder) emitPhiCopies(join ir.Value, operand int) {
	var to, from []scalarRegisters
	written := map[virtualRegister]bool{}
	for phi, end := d.function.Phis(join); phi < end; phi++ {
		if args := d.function.Args(phi); operand < len(args) && args[operand] != phi {
			result, source := d.mapValue(phi)[0], d.mapValue(args[operand])[0]
			if written[source.lowRegister] {
				temporary := d.newScalar(source.typ)
				d.emitInstruction(decodedInstr{handler: (*wave).execPhiCopies, results: []scalarRegisters{temporary}, args: []scalarRegisters{source}})
				source = temporary
			}
			to, from, written[result.lowRegister] = append(to, result), append(from, source), true
		}
	}
	if len(to) > 0 {
		d.emitInstruction(decodedInstr{handler: (*wave).execPhiCopies, results: to, args: from})
	}
}

// opHandlers maps each non-arithmetic operation to its implementation.
var opHandlers = [ir.NumOps]func(*wave, *decodedInstr){
	ir.If: (*wave).execIf, ir.Else: (*wave).execElse, ir.EndIf: (*wave).execEndIf,
	ir.Loop: (*wave).execLoop, ir.EndLoop: (*wave).execEndLoop, ir.Break: (*wave).execBreak, ir.Continue: (*wave).execContinue,
	ir.Kill: (*wave).execKill, ir.Demote: (*wave).execDemote, ir.IsHelper: (*wave).execIsHelper, ir.Barrier: (*wave).execBarrier,
	ir.Clock: (*wave).execClock,

	ir.System: (*wave).execSystemValue, ir.Attribute: (*wave).execAttribute, ir.Barycentric: (*wave).execBarycentric,
	ir.Interpolate: (*wave).execInterpolate, ir.FlatInput: (*wave).execFlatInput, ir.Output: (*wave).execOutput,

	ir.Descriptor: (*wave).execDescriptor, ir.BufferSize: (*wave).execBufferSize, ir.BufferAddress: (*wave).execBufferAddress,
	ir.Load: (*wave).execLoad, ir.Store: (*wave).execStore, ir.Atomic: (*wave).execAtomic,

	ir.Sample: (*wave).execSample, ir.SampleLod: (*wave).execSample, ir.SampleGrad: (*wave).execSample, ir.Gather: (*wave).execSample,
	ir.QueryLod: (*wave).execSample, ir.Fetch: (*wave).execFetch, ir.ImageLoad: (*wave).execFetch, ir.ImageSize: (*wave).execImageSize,
	ir.ImageStore: (*wave).execImageStore, ir.ImageAtomic: (*wave).execImageAtomic,

	ir.Ballot: (*wave).execVote, ir.Any: (*wave).execVote, ir.All: (*wave).execVote, ir.Elect: (*wave).execElect, ir.CountBelow: (*wave).execMaskedBitCount,
	ir.ReadFirst: (*wave).execPermute, ir.ReadLane: (*wave).execPermute, ir.Shuffle: (*wave).execPermute, ir.QuadSwizzle: (*wave).execPermute,
	ir.Derivative: (*wave).execDerivative, ir.Reduce: (*wave).execReduce, ir.InclusiveScan: (*wave).execScan, ir.ExclusiveScan: (*wave).execScan,
}
