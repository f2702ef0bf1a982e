package alert

import "slices"

// CommitKey identifies a commit. Keys are small positive integers, and zero means none.
type CommitKey int64

// CommitTree is the forest of first-parent links. It answers ancestry queries in constant time.
type CommitTree struct{ nodes []commitNode }

// commitNode is a commit whose descendants, with itself, have the preorder indices [preorder, preorder+size).
type commitNode struct {
	parent                            CommitKey
	depth, preorderIndex, subtreeSize int32
}

// NewCommitTree takes the parent of each commit, indexed by key. The links must be acyclic.
func NewCommitTree(parents []CommitKey) *CommitTree {
	nodes := make([]commitNode, max(len(parents), 1))
	firstChild, nextSibling := make([]CommitKey, len(nodes)), make([]CommitKey, len(nodes))
	for commit := len(parents) - 1; commit > 0; commit-- {
		parent := parents[commit]
		nodes[commit].parent = parent
		nextSibling[commit], firstChild[parent] = firstChild[parent], CommitKey(commit)
	}
	var visitedCount int32
	for commit := CommitKey(0); ; {
		if child := firstChild[commit]; child != 0 {
			firstChild[commit] = nextSibling[child]
			visitedCount++
			nodes[child].depth, nodes[child].preorderIndex = nodes[commit].depth+1, visitedCount
			commit = child
			continue
		}
		if commit == 0 {
			return &CommitTree{nodes}
		}
		nodes[commit].subtreeSize = visitedCount - nodes[commit].preorderIndex + 1
		commit = nodes[commit].parent
	}
}

// DescendsFrom reports whether commit is ancestor or one of its descendants.
func (t *CommitTree) DescendsFrom(commit, ancestor CommitKey) bool {
	offset := t.nodes[commit].preorderIndex - t.nodes[ancestor].preorderIndex
	return 0 <= offset && offset < t.nodes[ancestor].subtreeSize
}

// ListLeaves returns the commits without children.
func (t *CommitTree) ListLeaves() (leaves []CommitKey) {
	for commit, node := range t.nodes {
		if node.subtreeSize == 1 {
			leaves = append(leaves, CommitKey(commit))
		}
	}
	return leaves
}

func (t *CommitTree) depth(commit CommitKey) int { return int(t.nodes[commit].depth) }

// ListExclusiveCommits returns tip and those of its ancestors that none of otherTips contains, newest first.
// isConnected reports whether one of otherTips shares an ancestor with tip.
func (t *CommitTree) ListExclusiveCommits(tip CommitKey, otherTips []CommitKey) (commits []CommitKey, isConnected bool) {
	for commit := tip; commit != 0; commit = t.nodes[commit].parent {
		if len(t.filterDescendants(otherTips, commit)) > 0 {
			return commits, true
		}
		commits = append(commits, commit)
	}
	return commits, false
}

// ExtendTips replaces each tip with the leaves that continue from it without a branch of their own, if there are any.
func (t *CommitTree) ExtendTips(tips, leaves []CommitKey) (extended []CommitKey) {
	for _, tip := range tips {
		continuations := slices.DeleteFunc(t.filterDescendants(leaves, tip), func(leaf CommitKey) bool {
			exclusive, _ := t.ListExclusiveCommits(leaf, tips)
			return len(exclusive) != t.depth(leaf)-t.depth(tip)
		})
		if extended = append(extended, continuations...); len(continuations) == 0 {
			extended = append(extended, tip)
		}
	}
	return extended
}

// filterDescendants returns the candidates that are ancestor or descend from it.
func (t *CommitTree) filterDescendants(candidates []CommitKey, ancestor CommitKey) (descendants []CommitKey) {
	for _, commit := range candidates {
		if t.DescendsFrom(commit, ancestor) {
			descendants = append(descendants, commit)
		}
	}
	return descendants
}

// FindRecovery returns the oldest candidate on the path from regression to tip, or zero.
func (t *CommitTree) FindRecovery(regression, tip CommitKey, candidates []CommitKey) (oldest CommitKey) {
	for _, candidate := range candidates {
		if t.DescendsFrom(tip, candidate) && t.DescendsFrom(candidate, regression) && (oldest == 0 || t.depth(candidate) < t.depth(oldest)) {
			oldest = candidate
		}
	}
	return oldest
}
