package ir

import "slices"

// Builder appends instructions to a function, with constant folding and value numbering. It reuses its buffers across
// functions.
type Builder struct {
	*Func
	// IsFoldingEnabled turns on folding and value numbering.
	IsFoldingEnabled bool
	// Simplify may be nil.
	Simplify Simplifier
	// CanHoist, if set, reports whether an instruction that is needed again outside its arm may be hoisted above both
	// occurrences. likelyExecuted means that a wave would most likely execute it anyway. It requires a Rebuilder, whose
	// Finish moves the instructions.
	CanHoist func(f *Func, in *Instr, likelyExecuted bool) bool
	// Line is the source line of new instructions.
	Line Line
	// FloatFlags are set on new float arithmetic.
	FloatFlags Flags
	// Bounds describes the values built so far.
	Bounds BoundsAnalysis

	valueNumbering
	controlFlowState
	// scratchInstrs holds the instructions being emitted: one for each active call of Simplify, plus one.
	scratchInstrs []Instr
	simplifyDepth int
}

// Simplifier is called for each instruction that did not fold to a constant. A constant operand of a Commutative operation
// is on the right. It returns a replacement, or None to append the instruction, which it may have modified.
type Simplifier func(b *Builder, in *Instr) Value

// BeginFunc clears f and starts building in it. All fields but the instructions are copied from template.
func (b *Builder) BeginFunc(f, template *Func) {
	instrCount := len(template.Instrs)
	instrs, lists, lines := f.Instrs[:0], f.Lists[:0], f.Lines[:0]
	*f = *template
	f.Instrs, f.Lists, f.Lines = instrs, lists, lines
	b.Func, b.Line, b.FloatFlags, b.simplifyDepth = f, 0, 0, 0
	b.resetNumbering(instrCount)
	b.resetControlFlow()
	b.Bounds.Reset(f)
	b.Reserve(max(instrCount, len(prefixInstrs)))
	f.Instrs, f.Lines = append(f.Instrs, prefixInstrs[:]...), append(f.Lines, make([]Line, len(prefixInstrs))...)
	f.isOpAbsent, f.isTypeAbsent, b.lastNonConst = emptyFunc.isOpAbsent, emptyFunc.isTypeAbsent, Value(Handle)
	clear(b.entries[:len(prefixInstrs)])
	b.entries[None].firstUser = Value(Bool) // occupied, so that instructions without operands use the hash table
}

// prefixInstrs start every function: a Nop, then the Undef of each type.
var prefixInstrs = func() (instrs [Handle + 1]Instr) {
	for t := Bool; t <= Handle; t++ {
		instrs[t] = Instr{Op: Undef, Type: t}
	}
	return instrs
}()

// GetUndef returns the undefined value of a type.
func (b *Builder) GetUndef(t Type) Value { return Value(t) }

func isUndef(v Value) bool { return uint32(v-1) < uint32(Handle) }

// TypeOf returns a value's type.
func (f *Func) TypeOf(v Value) Type { return f.Instrs[v].Type }

// copyFrom copies field by field, because a struct copy causes a store-forwarding stall when the fields were just written.
func (in *Instr) copyFrom(from *Instr) {
	in.Op, in.Type, in.Count, in.Flags, in.Imm = from.Op, from.Type, from.Count, from.Flags, from.Imm
	in.Args[0], in.Args[1], in.Args[2] = from.Args[0], from.Args[1], from.Args[2]
}

func (b *Builder) appendInstr(in *Instr) Value {
	f, v := b.Func, len(b.Instrs)
	if v >= cap(f.Instrs) || v >= cap(f.Lines) || v >= len(b.entries) {
		b.Reserve(v)
		return b.appendInstr(in)
	}
	entry := &b.entries[v]
	f.Instrs, f.Lines = f.Instrs[:v+1], f.Lines[:v+1]
	added := &f.Instrs[v]
	f.Lines[v] = b.Line
	added.copyFrom(in)
	f.recordPresence(in)
	if *entry = (valueNumberEntry{}); in.Op != Const {
		b.lastNonConst, entry.scopeIndex = Value(v), b.currentScopeIndex
	}
	return Value(v)
}

// Reserve allocates capacity for instrCount more instructions.
func (b *Builder) Reserve(instrCount int) {
	instrCount++
	b.Instrs, b.Lines, b.entries = slices.Grow(b.Instrs, instrCount), slices.Grow(b.Lines, instrCount), slices.Grow(b.entries[:len(b.Instrs)], instrCount)
	b.entries = b.entries[:cap(b.entries)]
}

// reserveScratchInstr returns the temporary in which to construct an instruction for emit.
func (b *Builder) reserveScratchInstr() *Instr {
	if b.simplifyDepth == len(b.scratchInstrs) {
		b.scratchInstrs = append(b.scratchInstrs, Instr{})
	}
	return &b.scratchInstrs[b.simplifyDepth]
}

// EmitConst returns a constant, truncating the bits to the type.
func (b *Builder) EmitConst(t Type, bits uint64) Value {
	bits &= t.Mask()
	table, instrs := b.hashTable, b.Instrs
	for i := hashOpcode(Const, t, bits) >> hashShift; ; i++ {
		slot := &table[i&uint64(len(table)-1)]
		if *slot == None {
			return b.appendToSlot(&Instr{Op: Const, Type: t, Imm: bits}, slot)
		}
		if in := &instrs[*slot]; in.Imm == bits && in.Op == Const && in.Type == t {
			return *slot
		}
	}
}

// EmitU32 returns a 32-bit constant.
func (b *Builder) EmitU32(bits uint32) Value { return b.EmitConst(B32, uint64(bits)) }

// EmitBool returns true or false.
func (b *Builder) EmitBool(value bool) Value { return b.EmitConst(Bool, convertBoolToBit(value)) }

// EmitFloat returns the float constant nearest to a value.
func (b *Builder) EmitFloat(t Type, value float64) Value {
	return b.EmitConst(t, t.Format().FromFloat64(value))
}

// EmitUnary emits an operation of one operand, whose result type follows from it.
func (b *Builder) EmitUnary(op Op, x Value) Value { return b.EmitTernary(op, x, None, None) }

// EmitBinary emits an operation of two operands, whose result type follows from them.
func (b *Builder) EmitBinary(op Op, x, y Value) Value { return b.EmitTernary(op, x, y, None) }

// EmitTernary emits an operation of three operands, whose result type follows from them.
func (b *Builder) EmitTernary(op Op, x, y, z Value) Value {
	in := b.reserveScratchInstr()
	in.Op, in.Type, in.Count, in.Flags, in.Imm = op, b.InferResultType(op, x, y), 0, 0, 0
	in.Args[0], in.Args[1], in.Args[2] = x, y, z
	return b.emit(in)
}

// InferResultType returns the type that Op3 gives an operation with these first two operands.
func (b *Builder) InferResultType(op Op, x, y Value) Type {
	t := b.TypeOf(x)
	switch {
	case op.IsCompare():
		t = Bool
	case op == Select:
		t = b.TypeOf(y)
	case op == Pack:
		t++
	case op == High:
		t--
	case op == Ballot:
		t = b.BallotType()
	case op == Kill || op == Demote:
		t = Void
	case op.Has(Converts) || op == CountBelow || op == BufferSize:
		t = B32
	}
	return t
}

// EmitConversion emits a conversion to a type. An extension or truncation to the same size returns x.
func (b *Builder) EmitConversion(op Op, to Type, x Value) Value {
	if b.TypeOf(x) == to && (op == UConvert || op == SConvert || op == FConvert) {
		return x
	}
	return b.Emit(Instr{Op: op, Type: to, Args: [3]Value{x}})
}

// EmitSystemValue reads a component of a built-in value.
func (b *Builder) EmitSystemValue(builtin Builtin, component int) Value {
	in := Instr{Op: System, Type: B32, Imm: EncodeComponentImm(builtin, component)}
	if builtin == FrontFacing {
		in.Type = Bool
	}
	return b.Emit(in)
}

// EmitVector builds a tuple from scalars of one type.
func (b *Builder) EmitVector(components ...Value) Value {
	return b.EmitVariadic(Instr{Op: Vector, Type: b.TypeOf(components[0]), Count: uint8(len(components))}, components)
}

// EmitExtract returns a component of a tuple.
func (b *Builder) EmitExtract(tuple Value, index int) Value {
	if b.Instrs[tuple].Op == Vector {
		return b.Args(tuple)[index]
	}
	return b.Emit(Instr{Op: Extract, Type: b.TypeOf(tuple), Args: [3]Value{tuple}, Imm: uint64(index)})
}

// Emit appends an instruction that is neither variadic nor a marker, and returns its value, which may be an existing one.
func (b *Builder) Emit(in Instr) Value {
	scratch := b.reserveScratchInstr()
	scratch.copyFrom(&in)
	return b.emit(scratch)
}

func (b *Builder) emit(in *Instr) Value {
	if b.isUnreachable {
		return b.GetUndef(in.Type)
	}
	if min(uint32(in.Args[0]-1), uint32(in.Args[1]-1), uint32(in.Args[2]-1)) < uint32(Handle) { // some operand is Undef
		if in.Op == Select && (isUndef(in.Args[1]) || isUndef(in.Args[2])) {
			return max(in.Args[1], in.Args[2])
		}
		b.replaceUndefsWithZero(in.Args[:])
	}
	traits, x, y := opTraits[in.Op], &b.Instrs[in.Args[0]], &b.Instrs[in.Args[1]]
	if traits&Converts != 0 {
		in.Imm = uint64(x.Type)
	}
	if b.FloatFlags != 0 && traits&Float != 0 {
		in.Flags |= b.FloatFlags
	}
	if !b.IsFoldingEnabled {
		return b.appendInstr(in)
	}
	// An absent operand is a Nop, which comes before Const.
	switch x.Op {
	case Const:
		switch z := &b.Instrs[in.Args[2]]; {
		case traits&Arithmetic != 0 && y.Op <= Const && z.Op <= Const:
			return b.EmitConst(in.Type, Eval(in, x.Imm, y.Imm, z.Imm))
		case in.Op == Select:
			return in.Args[2-x.Imm]
		case (in.Op == Kill || in.Op == Demote) && x.Imm == 0:
			return None
		case traits&Commutative != 0 && y.Op != Const:
			in.Args[0], in.Args[1] = in.Args[1], in.Args[0]
		}
	case Vector:
		if in.Op == Extract {
			return b.Args(in.Args[0])[in.Imm]
		}
	default:
		if traits&Commutative != 0 && y.Op != Const {
			in.Args[0], in.Args[1] = min(in.Args[0], in.Args[1]), max(in.Args[0], in.Args[1])
		}
	}
	if b.Simplify != nil {
		b.simplifyDepth++
		v := b.Simplify(b, in)
		if b.simplifyDepth--; v != None {
			return v
		}
	}
	if traits&(Effect|Convergent|ReadsMemory) != 0 {
		return b.appendOrReuse(in)
	}
	return b.findOrAppendAfter(in, None, max(in.Args[0], in.Args[1], in.Args[2]))
}

func (b *Builder) replaceUndefsWithZero(operands []Value) {
	for i, v := range operands {
		if isUndef(v) {
			operands[i] = b.EmitConst(Type(v), 0)
		}
	}
}

// EmitVariadic adds a Vector or an image operation.
func (b *Builder) EmitVariadic(in Instr, operands []Value) Value {
	if b.isUnreachable {
		return b.GetUndef(in.Type)
	}
	start := len(b.Lists)
	b.Lists = append(b.Lists, operands...)
	if in.Op != Vector {
		b.replaceUndefsWithZero(b.Lists[start:])
	}
	in.Args = [3]Value{Value(start), Value(len(operands))}
	if !b.IsFoldingEnabled {
		return b.appendInstr(&in)
	}
	end := b.End()
	v := b.appendOrReuse(&in)
	if v < end {
		b.Lists = b.Lists[:start]
	}
	return v
}

// EmitImageOp emits an image operation.
func (b *Builder) EmitImageOp(in Instr, args ImageArgs) Value {
	list := args.List()
	return b.EmitVariadic(in, list[:])
}
