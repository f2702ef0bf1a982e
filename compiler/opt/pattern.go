package opt

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// rewriteRule replaces one expression by another. In both, a to d are variables for any value and K to M for any constant. A
// name may have a type suffix, as in a.b16. Commutative operands match in either order.
type rewriteRule struct {
	pattern, replacement string
	// condition, if set, must also be true.
	condition func(m ruleMatch) bool
}

const variableNames = "abcdKLM"

// The variables of a rule, in the order of variableNames.
const (
	varA = iota
	varB
	varC
	varD
	varK
	varL
	varM
)

// ruleMatch holds the values bound to a rule's variables.
type ruleMatch struct {
	builder     *ir.Builder
	boundValues [len(variableNames)]ir.Value
	// matchedFlags is the union of the flags of the matched instructions.
	matchedFlags ir.Flags
}

type termKind uint8

const (
	operationTerm termKind = iota
	variableTerm
	literalTerm
)

// patternTerm is a parsed expression.
type patternTerm struct {
	kind          termKind
	op            ir.Op
	typ           ir.Type
	variableIndex uint8
	args          []patternTerm
	// literalBits holds a literal in each type.
	literalBits *[ir.Handle + 1]uint64
}

// The key of an operand is its Op or, for a constant, a hash of its bits.
const (
	constantKeyBits = 6
	operandKeyCount = ir.NumOps + 1<<constantKeyBits
)

func computeConstantKey(bits uint64) ir.Op {
	return ir.NumOps + ir.Op(bits*0x9e3779b97f4a7c15>>(64-constantKeyBits))
}

func computeOperandKey(in *ir.Instr) ir.Op {
	if in.Op == ir.Const {
		return computeConstantKey(in.Imm)
	}
	return in.Op
}

// opcodeRuleTable holds the rules for one operation, with a bit mask of candidate rules for each key of each operand.
type opcodeRuleTable struct {
	candidateMasks [3][operandKeyCount]uint64
	// sameOperandsMask has the rules that require the first two operands to be the same value.
	sameOperandsMask uint64
	rules            []compiledRule
}

type compiledRule struct {
	pattern, replacement patternTerm
	condition            func(m ruleMatch) bool
	// forbiddenFlags holds the flags that no matched instruction may have.
	forbiddenFlags ir.Flags
	// The rule can match only if the bits of signatureMask in the instruction's signature equal signature.
	signatureMask, signature instrSignature
}

// ruleSet finds the first rule that matches an instruction.
type ruleSet [256]*opcodeRuleTable

// extendWithRules returns a set with the rules of s and then these. The two sets share the tables that are equal.
func (s *ruleSet) extendWithRules(rules []rewriteRule, forbiddenFlags ir.Flags) *ruleSet {
	extended := *s
	for _, r := range rules {
		to := parseTerm(r.replacement)
		for _, from := range parseTerm(r.pattern).enumerateCommutations() {
			if shared := s[from.op]; extended[from.op] == shared {
				extended[from.op] = new(opcodeRuleTable)
				if shared != nil {
					*extended[from.op] = *shared
					extended[from.op].rules = slices.Clip(shared.rules)
				}
			}
			extended[from.op].add(compiledRule{pattern: from, replacement: to, condition: r.condition, forbiddenFlags: forbiddenFlags})
		}
	}
	return &extended
}

func (s *opcodeRuleTable) add(r compiledRule) {
	if len(s.rules) == 64 {
		panic("opt: more than 64 rules for " + r.pattern.op.String())
	}
	bit, args := uint64(1)<<len(s.rules), r.pattern.args
	r.signatureMask, r.signature = computePatternSignature(args)
	s.rules = append(s.rules, r)
	for i := range s.candidateMasks {
		masks := s.candidateMasks[i][:]
		switch {
		case i >= len(args):
		case args[i].kind == operationTerm:
			masks = masks[args[i].op:][:1]
		case args[i].kind == literalTerm:
			for _, bits := range args[i].literalBits[ir.Bool:ir.Handle] {
				if bits != 0 || args[i].literalBits[ir.B32] == 0 { // a float has no value in the smallest types
					masks[computeConstantKey(bits)] |= bit
				}
			}
			continue
		case args[i].isConstant():
			masks = masks[ir.NumOps:]
		}
		for key := range masks {
			masks[key] |= bit
		}
	}
	if len(args) > 1 && args[0].isSameVariable(&args[1]) {
		s.sameOperandsMask |= bit
	}
}

func (t *patternTerm) isConstant() bool {
	return t.kind == literalTerm || t.kind == variableTerm && t.variableIndex >= varK
}

func (t *patternTerm) isSameVariable(other *patternTerm) bool {
	return t.kind == variableTerm && other.kind == variableTerm && t.variableIndex == other.variableIndex
}

// enumerateCommutations returns the term with its commuting operands in each order that the Builder can give them.
func (t patternTerm) enumerateCommutations() []patternTerm {
	orders := []patternTerm{t}
	for i := range t.args {
		var next []patternTerm
		for _, arg := range t.args[i].enumerateCommutations() {
			for _, order := range orders {
				order.args = slices.Clone(order.args)
				order.args[i] = arg
				next = append(next, order)
			}
		}
		orders = next
	}
	if t.op.Has(ir.Commutative) && !t.args[1].isConstant() && !t.args[0].isSameVariable(&t.args[1]) {
		for _, order := range orders {
			order.args = slices.Clone(order.args)
			order.args[0], order.args[1] = order.args[1], order.args[0]
			orders = append(orders, order)
		}
	}
	return orders
}

// apply emits the replacement of an instruction, or returns None.
func (s *ruleSet) apply(b *ir.Builder, in *ir.Instr) ir.Value {
	rules, instrs := s[in.Op], b.Instrs
	candidates := rules.candidateMasks[0][computeOperandKey(&instrs[in.Args[0]])] & rules.candidateMasks[1][computeOperandKey(&instrs[in.Args[1]])]
	if in.Args[0] != in.Args[1] {
		candidates &^= rules.sameOperandsMask
	}
	if candidates == 0 {
		return ir.None
	}
	if candidates &= rules.candidateMasks[2][computeOperandKey(&instrs[in.Args[2]])]; candidates == 0 {
		return ir.None
	}
	return rules.applyCandidates(b, in, candidates)
}

// applyCandidates applies the first matching rule among those in the bit mask candidates.
func (s *opcodeRuleTable) applyCandidates(b *ir.Builder, in *ir.Instr, candidates uint64) ir.Value {
	signature := computeInstrSignature(b.Instrs, in)
	for ; candidates != 0; candidates &= candidates - 1 {
		r := &s.rules[bits.TrailingZeros64(candidates)]
		if signature&r.signatureMask != r.signature {
			continue
		}
		if m := (ruleMatch{builder: b}); m.matchOperation(&r.pattern, in, r.forbiddenFlags) && (r.condition == nil || r.condition(m)) {
			return m.emitTerm(&r.replacement, in.Type, m.matchedFlags&ir.FloatControls)
		}
	}
	return ir.None
}

func (m *ruleMatch) matchOperation(t *patternTerm, in *ir.Instr, forbiddenFlags ir.Flags) bool {
	if in.Op != t.op || in.Is(forbiddenFlags) || t.typ != ir.Void && t.typ != in.Type {
		return false
	}
	m.matchedFlags |= in.Flags
	for i := range t.args {
		t, v := &t.args[i], in.Args[i]
		switch arg := m.builder.At(v); t.kind {
		case operationTerm:
			if !m.matchOperation(t, arg, forbiddenFlags) {
				return false
			}
		case literalTerm:
			if arg.Op != ir.Const || arg.Imm != t.literalBits[arg.Type] {
				return false
			}
		default:
			if bound := m.boundValues[t.variableIndex]; bound != ir.None && bound != v || t.variableIndex >= varK && arg.Op != ir.Const || t.typ != ir.Void && t.typ != arg.Type {
				return false
			}
			m.boundValues[t.variableIndex] = v
		}
	}
	return true
}

// emitTerm emits a term. A literal or conversion without a type suffix has type typ.
func (m *ruleMatch) emitTerm(t *patternTerm, typ ir.Type, flags ir.Flags) ir.Value {
	if t.typ != ir.Void {
		typ = t.typ
	}
	switch t.kind {
	case variableTerm:
		return m.boundValues[t.variableIndex]
	case literalTerm:
		return m.builder.EmitConst(typ, t.literalBits[typ])
	}
	in := ir.Instr{Op: t.op, Type: typ}
	for i := range t.args {
		expected := typ
		switch {
		case t.op == ir.Select && i == 0:
			expected = ir.Bool
		case i == 1 && isShift(t.op):
			expected = ir.B32
		case i == 1 && t.op != ir.Select:
			expected = m.builder.TypeOf(in.Args[0])
		}
		in.Args[i] = m.emitTerm(&t.args[i], expected, flags)
	}
	switch {
	case t.op >= ir.UConvert && t.op <= ir.FToS:
		return m.builder.EmitConversion(t.op, typ, in.Args[0])
	case flags != 0 && t.op.Has(ir.Float):
		in.Type, in.Flags = m.builder.InferResultType(t.op, in.Args[0], in.Args[1]), flags
		return m.builder.Emit(in)
	}
	return m.builder.EmitTernary(t.op, in.Args[0], in.Args[1], in.Args[2])
}

func parseTerm(text string) patternTerm {
	t, rest := parseTokens(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("(), ", r) }))
	if len(rest) > 0 {
		panic("opt: too many operands in " + text)
	}
	return t
}

func parseTokens(words []string) (t patternTerm, rest []string) {
	word, rest := words[0], words[1:]
	if word[0] <= '9' {
		return parseLiteral(word), rest
	}
	name, suffix, _ := strings.Cut(word, ".")
	t.typ, _ = ir.LookupType(suffix)
	if len(name) == 1 {
		t.kind, t.variableIndex = variableTerm, uint8(strings.Index(variableNames, name))
		return t, rest
	}
	op, ok := ir.LookupOp(name)
	if !ok {
		panic("opt: unknown operation " + name)
	}
	t.op, t.args = op, make([]patternTerm, op.Arity())
	for i := range t.args {
		t.args[i], rest = parseTokens(rest)
	}
	return t, rest
}

func parseLiteral(word string) patternTerm {
	t := patternTerm{kind: literalTerm, literalBits: new([ir.Handle + 1]uint64)}
	integer, integerErr := strconv.ParseInt(word, 0, 64)
	float, _ := strconv.ParseFloat(word, 64)
	for typ := ir.Bool; typ <= ir.B64; typ++ {
		if integerErr == nil {
			t.literalBits[typ] = uint64(integer) & typ.Mask()
		} else if typ >= ir.B16 {
			t.literalBits[typ] = typ.Format().FromFloat64(float)
		}
	}
	return t
}
