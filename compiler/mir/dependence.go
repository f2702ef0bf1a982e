package mir

import (
	"math/bits"

	"github.com/shaderbench/shaderbench/internal/reuse"
)

// dependenceGraph holds the ordering constraints between the instructions of a region.
type dependenceGraph struct {
	nodes []scheduleNode
	edges []dependenceEdge
	// clauseFollowers lists the nodes of each clause after its first, which issue as soon as they are ready.
	clauseFollowers []int32

	// For each bit of State: the last exclusive access, and a list of the shared ones since.
	lastExclusiveAccess, firstSharedAccess [16]int32
	sharedAccesses                         []listNode
	accessedStates                         ImplicitState // the bits whose entries are valid
}

type scheduleNode struct {
	firstEdge          int32
	pendingPredCount   int32 // predecessors not yet issued; none once it is issued itself
	latency            int32 // zero for a split, which costs nothing and waits for nothing
	criticalPathLength int32 // the length of the critical path from this node
	operandsReadyCycle int32
}

type dependenceEdge struct {
	successorNode, nextEdgeIndex int32
	dataDependenceMask           int32 // all ones if the successor waits for the result
}

const maxCriticalPathLength = 1<<23 - 1

// build also keeps the order of the instructions that have any of orderFlags.
func (d *dependenceGraph) build(f *Func, values []scheduledValue, start, end int32, orderFlags InstrFlags) {
	code := f.Instrs[start:end]
	d.nodes, d.edges, d.sharedAccesses, d.accessedStates = reuse.Resize(d.nodes, len(code)), d.edges[:0], d.sharedAccesses[:0], 0
	nodes, target, lastOrdered := d.nodes[:len(code)], f.Target, int32(noIndex)
	clauseStart, clauseLength := int32(0), 0
	d.clauseFollowers = d.clauseFollowers[:0]
	for n := range code {
		in, node := &code[n], &nodes[n]
		node.firstEdge, node.pendingPredCount, node.latency = noIndex, 0, 0
		if in.Op != OpSplit {
			node.latency = max(int32(target.LookupOpDescriptor(in.Op).Latency), 1)
		}
		node.operandsReadyCycle = d.addDataEdges(f.getOperands(in), int(in.DefCount), values, start, int32(n))
		if in.Flags&orderFlags != 0 {
			if lastOrdered != noIndex {
				d.addEdge(lastOrdered, int32(n), false)
			}
			if lastOrdered == noIndex || in.Op != code[lastOrdered].Op || int32(n)-lastOrdered > maxClauseGap || clauseLength == maxClauseLength {
				clauseStart, clauseLength = int32(n), 0
			} else {
				d.delayUntilOperandsReady(f.Uses(in), values, start, clauseStart)
				d.clauseFollowers = append(d.clauseFollowers, int32(n))
			}
			lastOrdered, clauseLength = int32(n), clauseLength+1
		}
		if (in.ReadStates|in.WrittenStates)&^target.ExecMaskState != 0 {
			d.addStateEdges(target, code[n:], int32(n))
		}
	}
	d.computeCriticalPathLengths()
	for _, n := range d.clauseFollowers {
		nodes[n].criticalPathLength = maxCriticalPathLength
	}
}

// findLiveStates returns the subset of the transient states that code, or the instruction after it, may read before writing.
func findLiveStates(code []Instr, states ImplicitState) (live ImplicitState) {
	for i := 0; i < len(code) && states != 0; i++ {
		live |= code[i].ReadStates & states
		states &^= code[i].ReadStates | code[i].WrittenStates
	}
	return live | states
}

// A clause is a run of ordered instructions with one opcode, which tend to share cache lines if they issue together.
const maxClauseLength, maxClauseGap = 8, 8

// delayUntilOperandsReady orders node n after those definitions of uses that precede it.
func (d *dependenceGraph) delayUntilOperandsReady(uses []Operand, values []scheduledValue, start, n int32) {
	for _, o := range uses {
		if !o.IsValue() {
			continue
		}
		if from := values[o.Value].nodeIndex - 1 - start; from >= 0 && from < n {
			d.addEdge(from, n, true)
		}
	}
}

// addDataEdges orders node n after the definitions of its uses, in a region that begins at instruction start.
// It returns the cycle at which the uses from earlier regions are ready.
func (d *dependenceGraph) addDataEdges(operands []Operand, defCount int, values []scheduledValue, start, n int32) (readyCycle int32) {
	for i := range operands {
		o := &operands[i]
		if !o.IsValue() {
			continue
		}
		v := &values[o.Value]
		if i >= defCount {
			v.regionKillCount |= uint8(o.getKillBit())
			v.remainingUseCount++
			readyCycle = max(readyCycle, v.readyCycle)
			if from := v.nodeIndex - 1 - start; from >= 0 && from != n {
				d.addEdge(from, n, true)
			}
			if !v.isMutable {
				continue
			}
		}
		v.nodeIndex = start + n + 1
	}
	return readyCycle
}

// addStateEdges orders accesses to State. Reads of persistent state may be reordered with each other. So may dead
// writes of transient state, as long as none moves between a live write and its readers.
func (d *dependenceGraph) addStateEdges(t *Target, codeFromNode []Instr, n int32) {
	in := &codeFromNode[0]
	exclusive := in.WrittenStates&^t.TransientState | in.ReadStates&t.TransientState | findLiveStates(codeFromNode[1:], in.WrittenStates&t.TransientState)
	for state := (in.ReadStates | in.WrittenStates) &^ t.ExecMaskState; state != 0; state &= state - 1 {
		bit := bits.TrailingZeros16(uint16(state))
		if d.accessedStates>>bit&1 == 0 {
			d.lastExclusiveAccess[bit], d.firstSharedAccess[bit], d.accessedStates = noIndex, noIndex, d.accessedStates|1<<bit
		}
		if d.lastExclusiveAccess[bit] != noIndex {
			d.addEdge(d.lastExclusiveAccess[bit], n, in.ReadStates&t.TransientState>>bit&1 != 0)
		}
		if exclusive>>bit&1 == 0 {
			d.sharedAccesses = append(d.sharedAccesses, listNode{n, d.firstSharedAccess[bit]})
			d.firstSharedAccess[bit] = int32(len(d.sharedAccesses) - 1)
			continue
		}
		for i := d.firstSharedAccess[bit]; i != noIndex; i = d.sharedAccesses[i].next {
			d.addEdge(d.sharedAccesses[i].item, n, false)
		}
		d.lastExclusiveAccess[bit], d.firstSharedAccess[bit] = n, noIndex
	}
}

func (d *dependenceGraph) addEdge(from, to int32, data bool) {
	mask := int32(0)
	if data {
		mask = -1
	}
	d.edges = append(d.edges, dependenceEdge{to, d.nodes[from].firstEdge, mask})
	d.nodes[from].firstEdge = int32(len(d.edges) - 1)
	d.nodes[to].pendingPredCount++
}

func (d *dependenceGraph) computeCriticalPathLengths() {
	nodes, edges := d.nodes, d.edges
	for n := len(nodes) - 1; n >= 0; n-- {
		node := &nodes[n]
		height := node.latency
		for e := node.firstEdge; e != noIndex; e = edges[e].nextEdgeIndex {
			height = max(height, nodes[edges[e].successorNode].criticalPathLength+node.latency&edges[e].dataDependenceMask)
		}
		node.criticalPathLength = min(height, maxCriticalPathLength)
	}
}
