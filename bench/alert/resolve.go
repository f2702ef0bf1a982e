package alert

import "iter"

// Regression is what the history says about one alert, whichever branches exist.
type Regression struct {
	Commit CommitKey
	// IsAbandoned is set if a branch contained the commit, and was then moved off it or deleted.
	IsAbandoned bool
	// Recoveries has an entry for each config that regressed, by id: the descendants that meet the config's
	// recovery conditions. Only the oldest on each path is needed.
	Recoveries map[int64][]CommitKey
}

// Branches describes where the history ends.
type Branches struct {
	Tree *CommitTree
	// Tips holds the tip of each named branch.
	Tips []CommitKey
	// Leaves holds the commits without children. They stand in for branches where no named one contains an alert.
	Leaves []CommitKey
	// IsConfigDropped reports whether the history up to tip no longer measures a config.
	IsConfigDropped func(tip CommitKey, configID int64) bool
}

// Resolution is the part of an alert's state that follows from the history.
type Resolution struct {
	// RecoveredBy is the commit that closed the alert, or zero.
	RecoveredBy CommitKey
	IsWithdrawn bool
}

// Resolve decides whether an alert is closed. It stays open while any branch that contains its commit measures a
// regressed config that has not recovered on that branch.
func (b Branches) Resolve(r Regression) (resolution Resolution) {
	tips := b.Tree.filterDescendants(b.Tips, r.Commit)
	isUnreachable := len(tips) == 0 && r.IsAbandoned
	if len(tips) == 0 {
		tips = b.Tree.filterDescendants(b.Leaves, r.Commit)
	}
	for _, tip := range tips {
		for configID, recoveries := range r.Recoveries {
			recovery := b.Tree.FindRecovery(r.Commit, tip, recoveries)
			switch {
			case recovery != 0:
				resolution.RecoveredBy = b.selectLaterCommit(resolution.RecoveredBy, recovery)
			case !b.IsConfigDropped(tip, configID):
				return Resolution{IsWithdrawn: isUnreachable}
			}
		}
	}
	resolution.IsWithdrawn = resolution.RecoveredBy == 0
	return resolution
}

func (b Branches) selectLaterCommit(first, second CommitKey) CommitKey {
	if first == 0 || b.Tree.depth(second) > b.Tree.depth(first) {
		return second
	}
	return first
}

// IsConfigDropped takes, for each complete run of a branch from the newest, whether it measured a config. The config
// is dropped once more runs have omitted it than did between its last two measurements, which allows for a nightly target.
func IsConfigDropped(isMeasured iter.Seq[bool]) bool {
	var gaps [2]int
	measuredCount := 0
	for hasConfig := range isMeasured {
		if !hasConfig {
			gaps[measuredCount]++
		} else if measuredCount++; measuredCount == len(gaps) || gaps[0] == 0 {
			break
		}
	}
	return gaps[0] > gaps[1]
}
