package spirv

// Each variable that a loop assigns needs a phi operand at each of its jumps, which is quadratic in a
// long body. But most variables are temporaries: a full store comes first, and every other reference
// lies in that store's scope. The loops around that scope can ignore them, and likewise the phis within.

// scopeUnreferenced is the enclosingScope of a local variable before its first reference.
const scopeUnreferenced = -1

// recordVariableReference updates the enclosing scope of the local variable that id may point into.
func (st *structurizer) recordVariableReference(id uint32, overwrites bool, scope int32) {
	if int(id) >= len(st.ids) || st.ids[id].rootVariableID == 0 {
		return
	}
	switch root := st.ids[id].rootVariableID; {
	case st.idScopes[root].enclosingScope == scopeUnreferenced && overwrites && root == id:
		st.idScopes[root].enclosingScope = scope
	case st.idScopes[root].enclosingScope == scopeUnreferenced || !st.isScopeOpen[st.idScopes[root].enclosingScope]:
		st.idScopes[root].enclosingScope = 0
	}
}

// isLoopLocal reports whether the target of an assignment is neither loop-carried nor live out of the loop.
func (st *structurizer) isLoopLocal(w assignment, loop *controlFlowNode) bool {
	if w.kind != assignVariable && w.kind != assignPhi {
		return false
	}
	e, first := &st.idScopes[w.id], int32(loop.operand0)
	return e.enclosingScope >= first && e.enclosingScope < int32(loop.operand1) && (!e.isLoopHeaderPhi || e.enclosingScope != first)
}
