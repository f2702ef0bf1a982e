package spirv

import (
	"cmp"

	"github.com/shaderbench/shaderbench/compiler/ir"
)

// structurizer turns functions into trees of ifs and loops, and analyzes their scopes and assignments.
type structurizer struct {
	*module
	evaluator constantEvaluator
	// structuredFunctions, blockRegions and idScopes are parallel to the module's functions, blocks and ids.
	structuredFunctions []structuredFunction
	// blockRegions holds the region that a branch to a block exits, while that region is being built.
	blockRegions []regionID
	idScopes     []idScope

	nodes   []controlFlowNode
	regions []controlFlowRegion
	// caseLiterals holds the values that case tests compare with.
	caseLiterals []uint64
	demotedIDs   []demotedID
	// assignments lists what loops and functions assign to, in order.
	assignments []assignment
	// isScopeOpen records, by scope, whether its ids are visible at the current point of the analysis.
	isScopeOpen []bool
	// firstScope is the outermost scope of the function being analyzed.
	firstScope int32
}

// structuredFunction is the result of analyzeFunction.
type structuredFunction struct {
	*function
	state functionAnalysisState
	body  nodeSequence
	// These are ranges of the structurizer's demotedIDs, regions and assignments.
	demotedIDs, regions, globalAssignments indexRange
}

type functionAnalysisState uint8

const (
	functionUnvisited functionAnalysisState = iota
	functionVisiting
	functionAnalyzed
)

// idScope is the result of the scope analysis for one id.
type idScope struct {
	// scope is where the id is defined, or 0 if its definition is unreachable or was not analyzed.
	scope int32
	// enclosingScope is a scope that a variable's or a phi's value is neither live into nor out of, or 0. See loop_local.go.
	enclosingScope int32
	// isEscaping marks a result that is used outside its scope.
	isEscaping      bool
	isLoopHeaderPhi bool
}

type (
	nodeID   int32
	regionID int32
)

type nodeKind uint8

const (
	nodeBlock       nodeKind = iota // the instructions of block operand0
	nodePhiCopy                     // assigns the phis of block operand1 their incoming values from block operand0
	nodeReturnValue                 // assigns the value operand0 to the function's result
	nodeIf                          // tests operand0, which is a Bool
	nodeIfCase                      // tests whether operand0 is among the case literals in listRange
	nodeIfFlag                      // tests the exit flag of a region
	nodeLoop                        // repeats firstChild; listRange holds its assignments, and its scopes are from operand0 up to operand1
	nodeExitRegion                  // jumps to the end of a region; after closeRegion, only to that of a loop
	nodeContinue
	nodeSetFlag // sets the exit flag of a region to !isNegated
	nodeKill    // operand0 is the opcode
)

type controlFlowNode struct {
	kind                    nodeKind
	isNegated               bool
	controlHints            ir.Flags
	operand0, operand1      uint32
	region                  regionID
	listRange               indexRange
	firstChild, secondChild nodeSequence
	next                    nodeID
	// wordOffset locates the node's instruction, for error messages.
	wordOffset int32
}

func (n *controlFlowNode) isIf() bool { return n.kind >= nodeIf && n.kind <= nodeIfFlag }

type nodeSequence struct {
	head, tail nodeID
	// isTerminated is set if control never falls through the end.
	isTerminated bool
}

// controlFlowRegion is a construct that a branch can exit: a function, if, switch, case, loop body or loop.
type controlFlowRegion struct {
	hasExit bool
	// continueHeader is the loop header, if the continue block is empty and so an exit is a back edge.
	continueHeader uint32
	// needsExitFlag is set if a node tests whether a lane has exited.
	needsExitFlag bool
}

// reset prepares for a module that has been parsed.
func (st *structurizer) reset(m *module, constants constantEvaluator) {
	*st = structurizer{module: m, evaluator: constants, structuredFunctions: resizeAndClearSlice(st.structuredFunctions, len(m.functions)),
		blockRegions: resizeAndClearSlice(st.blockRegions, len(m.blocks)), idScopes: resizeAndClearSlice(st.idScopes, len(m.ids)),
		nodes: append(st.nodes[:0], controlFlowNode{}), regions: append(st.regions[:0], controlFlowRegion{}), caseLiterals: st.caseLiterals[:0],
		demotedIDs: st.demotedIDs[:0], assignments: st.assignments[:0], isScopeOpen: append(st.isScopeOpen[:0], true)}
}

func (st *structurizer) newRegion() regionID {
	st.regions = append(st.regions, controlFlowRegion{})
	return regionID(len(st.regions) - 1)
}

// appendNode appends a node, unless it is unreachable.
func (st *structurizer) appendNode(s *nodeSequence, n controlFlowNode) {
	st.chargeBudget(16)
	n.wordOffset, n.next = cmp.Or(n.wordOffset, int32(st.wordOffset)), 0
	id := nodeID(len(st.nodes))
	st.nodes = append(st.nodes, n)
	st.appendSequence(s, nodeSequence{id, id, n.kind == nodeExitRegion || n.kind == nodeContinue || n.kind == nodeKill})
}

func (st *structurizer) appendSequence(s *nodeSequence, more nodeSequence) {
	switch {
	case s.isTerminated:
	case s.head == 0:
		*s = more
	case more.head == 0:
		s.isTerminated = more.isTerminated
	default:
		st.nodes[s.tail].next, s.tail, s.isTerminated = more.head, more.tail, more.isTerminated
	}
}

// appendIf appends a test. If one arm is terminated, the other follows the test instead of nesting in it.
func (st *structurizer) appendIf(s *nodeSequence, test controlFlowNode, first, second nodeSequence) {
	if second.isTerminated && !first.isTerminated || first.head == 0 && !first.isTerminated {
		first, second, test.isNegated = second, first, !test.isNegated
	}
	var rest nodeSequence
	if first.isTerminated {
		rest, second = second, nodeSequence{}
	}
	if test.firstChild, test.secondChild = first, second; first.head != 0 {
		st.appendNode(s, test)
	}
	st.appendSequence(s, rest)
}

// isNoOp reports whether a sequence only sets flags that nothing reads.
func (st *structurizer) isNoOp(s nodeSequence) bool {
	for index := s.head; index != 0; index = st.nodes[index].next {
		if n := &st.nodes[index]; n.kind != nodeSetFlag || st.regions[n.region].needsExitFlag {
			return false
		}
	}
	return true
}
