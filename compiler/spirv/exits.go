package spirv

// closeRegion removes the jumps to the end of a region that is not a loop, since the IR has none.
//
//	if c { A; exit }; B            becomes   if c { A } else { B }
//	if c { if d { exit }; A }; B  becomes   if c { if d { flag = true } else { A } }; if !flag { B }
//	loop { if c { exit } }; B     becomes   loop { if c { flag = true; break } }; if !flag { B }
func (st *structurizer) closeRegion(id regionID, body nodeSequence) nodeSequence {
	if !st.regions[id].hasExit {
		return body
	}
	body, _ = st.removeExits(id, body)
	if !st.regions[id].needsExitFlag {
		return body
	}
	var s nodeSequence
	st.appendNode(&s, controlFlowNode{kind: nodeSetFlag, region: id, isNegated: true})
	st.appendSequence(&s, body)
	return s
}

// exitSummary records how lanes reach the end of a sequence after removeExits.
type exitSummary struct{ canFallThrough, exitsRegion bool }

// maxNestedExitCount bounds the nesting depth, and so the saved execution masks, of consecutive exits.
// Further groups of exits follow the first, each guarded by the exit flag.
const maxNestedExitCount = 16

func (st *structurizer) removeExits(id regionID, s nodeSequence) (nodeSequence, exitSummary) {
	all, result, rest := st.removeExitGroup(id, s, maxNestedExitCount)
	for rest.head != 0 {
		var group nodeSequence
		group, result, rest = st.removeExitGroup(id, rest, maxNestedExitCount)
		result.exitsRegion, st.regions[id].needsExitFlag = true, true
		st.appendNode(&all, controlFlowNode{kind: nodeIfFlag, region: id, isNegated: true, firstChild: group})
	}
	return all, result
}

// removeExitGroup rewrites a sequence up to a number of exiting nodes, and also returns the remainder.
func (st *structurizer) removeExitGroup(id regionID, s nodeSequence, exits int) (_ nodeSequence, _ exitSummary, remainder nodeSequence) {
	st.incrementDepth()
	defer func() { st.nestingDepth-- }()
	for index := s.head; index != 0; index = st.nodes[index].next {
		st.chargeBudget(1)
		n := st.nodes[index]
		var first, second exitSummary
		switch {
		case n.kind == nodeExitRegion && n.region == id:
			st.nodes[index].kind = nodeSetFlag
			return nodeSequence{s.head, index, false}, exitSummary{exitsRegion: true}, remainder
		case n.kind == nodeLoop:
			n.firstChild, first.exitsRegion = st.convertExitsToBreaks(id, n.firstChild, n.region)
			first.canFallThrough = st.regions[n.region].hasExit
		case n.isIf():
			n.firstChild, first = st.removeExits(id, n.firstChild)
			n.secondChild, second = st.removeExits(id, n.secondChild)
		}
		if !first.exitsRegion && !second.exitsRegion {
			continue
		}
		rest, after := nodeSequence{n.next, s.tail, s.isTerminated}, exitSummary{}
		switch {
		case !first.canFallThrough && !second.canFallThrough:
			rest = nodeSequence{}
		case exits == 1 && rest.head != 0:
			rest, remainder, after.canFallThrough = nodeSequence{}, rest, true
		default:
			rest, after, remainder = st.removeExitGroup(id, rest, exits-1)
		}
		n.next, s = 0, nodeSequence{s.head, index, false}
		switch {
		case rest.head == 0:
		case n.isIf() && !first.canFallThrough && !second.exitsRegion:
			st.appendSequence(&n.secondChild, rest)
		case n.isIf() && !second.canFallThrough && !first.exitsRegion:
			st.appendSequence(&n.firstChild, rest)
		default:
			st.nodes[index], st.regions[id].needsExitFlag = n, true
			st.appendNode(&s, controlFlowNode{kind: nodeIfFlag, region: id, isNegated: true, firstChild: rest})
			return s, exitSummary{after.canFallThrough, true}, remainder
		}
		st.nodes[index] = n
		return s, exitSummary{after.canFallThrough, true}, remainder
	}
	return s, exitSummary{canFallThrough: !s.isTerminated}, remainder
}

// convertExitsToBreaks makes each jump out of a region from inside a loop set the flag and break, and reports whether there was one.
func (st *structurizer) convertExitsToBreaks(id regionID, s nodeSequence, loop regionID) (_ nodeSequence, found bool) {
	for index := s.head; index != 0; index = st.nodes[index].next {
		st.chargeBudget(1)
		n := st.nodes[index]
		var first, second bool
		var after nodeSequence
		switch {
		case n.kind == nodeExitRegion && n.region == id:
			n.kind, found = nodeSetFlag, true
			st.appendNode(&after, controlFlowNode{kind: nodeExitRegion, region: loop})
		case n.kind == nodeLoop:
			if n.firstChild, first = st.convertExitsToBreaks(id, n.firstChild, n.region); first {
				var arm nodeSequence
				st.appendNode(&arm, controlFlowNode{kind: nodeExitRegion, region: loop})
				st.appendNode(&after, controlFlowNode{kind: nodeIfFlag, region: id, firstChild: arm})
				st.regions[id].needsExitFlag = true
			}
		case n.isIf():
			n.firstChild, first = st.convertExitsToBreaks(id, n.firstChild, loop)
			n.secondChild, second = st.convertExitsToBreaks(id, n.secondChild, loop)
		}
		if found = found || first || second; after.head != 0 {
			st.nodes[after.head].next, n.next = n.next, after.head
			if s.tail == index {
				s.tail = after.head
			}
		}
		st.nodes[index] = n
	}
	return s, found
}
