package spirv

import (
	"slices"

	"github.com/shaderbench/shaderbench/compiler/spirv/spv"
)

// switchCase is one target of a switch.
type switchCase struct {
	label    uint32
	literals []uint64
	body     nodeSequence
	// fallthroughTarget is the case that this one falls into, or nil.
	fallthroughTarget              *switchCase
	isDefault, isFallthroughTarget bool
}

// maxElseIfDepth bounds the nesting depth, and so the saved execution masks, of a switch.
const maxElseIfDepth = 8

// buildSwitch turns a switch into ifs. Cases that fall into each other nest, the first innermost:
//
//	if x is a or b { if x is a { A }; B } else ...
func (w cfgWalker) buildSwitch(header uint32, in spv.Operands, end uint32) (s nodeSequence) {
	cases := w.groupCases(in)
	switchRegion := w.openRegion(end)
	for _, c := range cases {
		w.appendPhiCopies(&s, header, c.label)
	}
	w.walkCases(cases, end)
	w.unbindRegion(end, switchRegion)

	var chains [][]*switchCase
	var last []*switchCase
	for _, c := range cases {
		var chain []*switchCase
		for next := c; !c.isFallthroughTarget && next != nil && len(chain) < len(cases); next = next.fallthroughTarget {
			chain = append(chain, next)
		}
		if slices.ContainsFunc(chain, func(c *switchCase) bool { return c.isDefault }) {
			last = chain
		} else if chain != nil {
			chains = append(chains, chain)
		}
	}
	if len(chains) <= maxElseIfDepth {
		w.appendSequence(&s, w.buildElseIfChain(in.GetWord(0), cases, chains, w.buildFallthroughChain(in.GetWord(0), cases, last)))
	} else {
		for subset := range slices.Chunk(append(chains, last), maxElseIfDepth) {
			w.appendSequence(&s, w.buildElseIfChain(in.GetWord(0), cases, subset, nodeSequence{}))
		}
	}
	return w.closeRegion(switchRegion, s)
}

// groupCases groups a switch's literals by target, with the default first.
func (w cfgWalker) groupCases(in spv.Operands) []*switchCase {
	w.checkOperand(in.GetWord(0), intScalar)
	literalWordCount := max(1, int(w.ids[in.GetWord(0)].shape.scalarType.Bytes())/4)
	cases := []*switchCase{{label: w.checkLabel(in.GetWord(1)), isDefault: true}}
	byLabel := map[uint32]*switchCase{in.GetWord(1): cases[0]}
	for pair := range slices.Chunk(in.SliceFrom(2), literalWordCount+1) {
		literal, label := uint64(pair.GetWord(0)), w.checkLabel(pair.GetWord(literalWordCount))
		if len(pair) > 2 {
			literal |= uint64(pair.GetWord(1)) << 32
		}
		if byLabel[label] == nil {
			byLabel[label] = &switchCase{label: label}
			cases = append(cases, byLabel[label])
		}
		byLabel[label].literals = append(byLabel[label].literals, literal)
	}
	return cases
}

func (w cfgWalker) walkCases(cases []*switchCase, end uint32) {
	// While a case is walked, a branch to another case exits that case's region.
	regions := make([]regionID, len(cases))
	for i, c := range cases {
		regions[i] = w.openRegion(c.label)
	}
	for i, c := range cases {
		if *w.getBlockRegion(c.label) != regions[i] {
			w.appendJump(&c.body, c.label, end)
			continue
		}
		start := len(w.nodes)
		c.body = w.walkBlocks(c.label, 0, false)
		w.chargeBudget(len(w.nodes) - start)
		for _, n := range w.nodes[start:] {
			if index := int(n.region - regions[0]); n.kind == nodeExitRegion && index >= 0 && index < len(cases) {
				if target := cases[index]; c.fallthroughTarget != target && (c.fallthroughTarget != nil || target.isFallthroughTarget) {
					failMalformed("case %d falls through to case %d, but a case may have only one such edge in and one out", c.label, target.label)
				}
				c.fallthroughTarget, cases[index].isFallthroughTarget = cases[index], true
			}
		}
		if c.fallthroughTarget != nil {
			c.body = w.closeRegion(*w.getBlockRegion(c.fallthroughTarget.label), c.body)
		}
	}
	for i, c := range cases {
		w.unbindRegion(c.label, regions[i])
	}
}

func (w cfgWalker) buildElseIfChain(selector uint32, all []*switchCase, chains [][]*switchCase, otherwise nodeSequence) nodeSequence {
	for _, chain := range slices.Backward(chains) {
		if chain == nil {
			continue
		}
		test := w.newCaseTest(selector, all, chain)
		test.firstChild, test.secondChild = w.buildFallthroughChain(selector, all, chain), otherwise
		otherwise = nodeSequence{}
		w.appendNode(&otherwise, test)
		otherwise.isTerminated = test.firstChild.isTerminated && test.secondChild.isTerminated
	}
	return otherwise
}

func (w cfgWalker) buildFallthroughChain(selector uint32, all, chain []*switchCase) (s nodeSequence) {
	for i, c := range chain {
		if i > 0 {
			before := s
			s = nodeSequence{}
			w.appendIf(&s, w.newCaseTest(selector, all, chain[:i]), before, nodeSequence{})
		}
		w.appendSequence(&s, c.body)
	}
	return s
}

// newCaseTest tests whether the selector matches a case in subset, or with the default in subset, no case outside it.
func (w cfgWalker) newCaseTest(selector uint32, all, subset []*switchCase) controlFlowNode {
	test := controlFlowNode{kind: nodeIfCase, operand0: selector, isNegated: slices.Contains(subset, all[0])}
	if test.isNegated {
		w.chargeBudget(len(all) * len(subset) / 8)
		subset = slices.DeleteFunc(slices.Clone(all), func(c *switchCase) bool { return slices.Contains(subset, c) })
	}
	test.listRange.start = int32(len(w.caseLiterals))
	for _, c := range subset {
		w.chargeBudget(8 * len(c.literals))
		w.caseLiterals = append(w.caseLiterals, c.literals...)
	}
	test.listRange.end = int32(len(w.caseLiterals))
	return test
}
