package store_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// This file is a direct model of docs/tracking.md#alerts and of trends, for one metric under the default thresholds.
// It sees the whole history at once, and shares no code with the store.

// brokenSize marks a shader that failed to compile.
const brokenSize = -1

// modelSizes holds the size of each shader of one target.
type modelSizes map[string]float64

type modelCommit struct {
	id     string
	parent *modelCommit
	// sources holds the shaders of the commit's tree, and results what was measured, by target. A broken build has none.
	sources      modelSizes
	results      map[string]modelSizes
	deletedFiles []string
	isAbandoned  bool
}

// listPath returns the commit's ancestors and then the commit.
func (c *modelCommit) listPath() []*modelCommit {
	if c == nil {
		return nil
	}
	return append(c.parent.listPath(), c)
}

// modelCondition requires a shader to be absent, unless mustExist, or else valid and at most maxSize.
type modelCondition struct {
	shader    string
	maxSize   float64
	mustExist bool
}

// modelPoint is what one target's results mean at one commit.
type modelPoint struct {
	hasRegressed  bool
	conditions    []modelCondition
	total, change float64
}

// modelLevel is a value's accepted level, as a fraction of the value.
type modelLevel struct {
	fraction   float64
	isReported bool
	// suspended holds the levels before each unreverted regression.
	suspended []modelSuspendedLevel
}

// modelSuspendedLevel has the level and the value before a regression, as fractions of the present value.
type modelSuspendedLevel struct {
	levelFraction, valueFraction float64
	isReported                   bool
}

// advance returns whether the value drifted.
func (l *modelLevel) advance(before, after float64, isRegression bool) bool {
	const tolerance = 1e-9
	if isRegression && 1/l.fraction > 1+tolerance {
		l.suspended = append(l.suspended, modelSuspendedLevel{l.fraction, 1, l.isReported})
	}
	for i := range l.suspended {
		l.suspended[i].levelFraction *= before / after
		l.suspended[i].valueFraction *= before / after
	}
	l.fraction = min(1, l.fraction*before/after)
	if isRegression {
		l.fraction = 1
	}
	for i, s := range l.suspended {
		if after < before && 1/s.valueFraction <= 1.05+tolerance {
			l.fraction, l.isReported, l.suspended = min(1, s.levelFraction), s.isReported, l.suspended[:i]
			break
		}
	}
	l.isReported = l.isReported && 1/l.fraction > 1.05+tolerance
	hasDrifted := !l.isReported && after > before && 1/l.fraction > 1.1+tolerance
	l.isReported = l.isReported || hasDrifted
	return hasDrifted
}

// evaluateTarget returns a point for each commit of path that measured target.
func evaluateTarget(path []*modelCommit, target string) map[*modelCommit]modelPoint {
	points := map[*modelCommit]modelPoint{}
	var base modelSizes
	lastGood, levels, totalLevel, deleted := modelSizes{}, map[string]*modelLevel{}, modelLevel{fraction: 1}, []string{}
	for _, c := range path {
		deleted = append(deleted, c.deletedFiles...)
		head := c.results[target]
		if head == nil {
			continue
		}
		var p modelPoint
		for shader, size := range base {
			if _, isPresent := head[shader]; !isPresent && size != brokenSize && !slices.Contains(deleted, shader) {
				p.conditions = append(p.conditions, modelCondition{shader, math.Inf(1), true})
			} else if !isPresent {
				delete(lastGood, shader)
				delete(levels, shader)
			}
		}
		var sharedBase float64
		var halfway, drifted []modelCondition
		for shader, size := range head {
			if size == brokenSize {
				if base != nil && base[shader] != brokenSize {
					p.conditions = append(p.conditions, modelCondition{shader, math.Inf(1), false})
				}
				continue
			}
			before, isShared := lastGood[shader]
			lastGood[shader], p.total = size, p.total+size
			if !isShared {
				levels[shader] = &modelLevel{fraction: 1}
				continue
			}
			sharedBase, p.change = sharedBase+before, p.change+size-before
			isRegression := 100*(size-before)/before > 3
			if isRegression {
				p.conditions = append(p.conditions, modelCondition{shader, before + before*3/100, false})
			}
			if size > before {
				halfway = append(halfway, modelCondition{shader, (before + size) / 2, false})
			}
			if levels[shader].advance(before, size, isRegression) {
				drifted = append(drifted, modelCondition{shader, size*levels[shader].fraction*1.05 + 1e-6, false})
			}
		}
		hasTotalRegressed := 100*p.change/sharedBase > 1
		if hasTotalRegressed {
			p.conditions = append(p.conditions, halfway...)
		}
		if len(p.conditions) == 0 {
			p.conditions = findTotalConditions(base, head)
		}
		p.conditions = append(p.conditions, drifted...)
		if sharedBase > 0 && totalLevel.advance(sharedBase, sharedBase+p.change, hasTotalRegressed) {
			p.hasRegressed = true
			for shader, size := range head {
				if size != brokenSize && levels[shader].fraction < 1-1e-9 {
					p.conditions = append(p.conditions, modelCondition{shader, size*(1+levels[shader].fraction)/2 + 1e-6, false})
				}
			}
		}
		p.hasRegressed = p.hasRegressed || len(p.conditions) > 0
		points[c], base, deleted = p, head, nil
	}
	return points
}

// findTotalConditions covers a total that regresses only without the shaders that came back.
func findTotalConditions(base, head modelSizes) (conditions []modelCondition) {
	var baseTotal, change float64
	for shader, size := range head {
		if before := base[shader]; before > 0 && size > 0 {
			if baseTotal, change = baseTotal+before, change+size-before; size > before {
				conditions = append(conditions, modelCondition{shader, (before + size) / 2, false})
			}
		}
	}
	if 100*change/baseTotal > 1 {
		return conditions
	}
	return nil
}

func meetsConditions(sizes modelSizes, conditions []modelCondition) bool {
	return sizes != nil && len(conditions) > 0 && !slices.ContainsFunc(conditions, func(c modelCondition) bool {
		size, isPresent := sizes[c.shader]
		return !isPresent && c.mustExist || size == brokenSize || size > c.maxSize
	})
}

func isTargetDropped(path []*modelCommit, target string) bool {
	marks := ""
	for _, c := range slices.Backward(path) {
		if c.results[target] != nil {
			marks += ","
		} else if c.results != nil {
			marks += "-"
		}
	}
	gaps := strings.Split(marks, ",")
	return len(gaps[0]) > len(gaps[1])
}

type modelHistory struct {
	commits  []*modelCommit
	branches map[string]*modelCommit
}

var modelTargets = []string{"first", "second"}

// listTips returns the named tips that contain c or, if there are none, the leaves that do.
func (h *modelHistory) listTips(c *modelCommit) (tips []*modelCommit, areNamed bool) {
	lacksCommit := func(tip *modelCommit) bool { return !slices.Contains(tip.listPath(), c) }
	if tips = slices.DeleteFunc(slices.Collect(maps.Values(h.branches)), lacksCommit); len(tips) > 0 {
		return tips, true
	}
	return slices.DeleteFunc(slices.Clone(h.commits), func(tip *modelCommit) bool {
		return lacksCommit(tip) || slices.ContainsFunc(h.commits, func(child *modelCommit) bool { return child.parent == tip })
	}), false
}

// describeAlerts returns each alert's commit and state, with the distance to the commit that closed it.
func (h *modelHistory) describeAlerts() (alerts []string) {
	for _, c := range h.commits {
		tips, areNamed := h.listTips(c)
		hasAlert, isOpen, distance := false, false, 0
		for _, target := range modelTargets {
			point := evaluateTarget(c.listPath(), target)[c]
			hasAlert = hasAlert || point.hasRegressed
			for _, tip := range tips {
				later := tip.listPath()[len(c.listPath()):]
				index := slices.IndexFunc(later, func(d *modelCommit) bool { return meetsConditions(d.results[target], point.conditions) })
				distance = max(distance, index+1)
				isOpen = isOpen || point.hasRegressed && index < 0 && !isTargetDropped(tip.listPath(), target)
			}
		}
		switch {
		case !hasAlert:
		case isOpen && (areNamed || !c.isAbandoned):
			alerts = append(alerts, c.id+" open 0")
		case isOpen || distance == 0:
			alerts = append(alerts, c.id+" withdrawn 0")
		default:
			alerts = append(alerts, fmt.Sprint(c.id, " recovered ", distance))
		}
	}
	slices.Sort(alerts)
	return alerts
}

// computeTrend returns the measured and adjusted totals of each commit up to tip.
func computeTrend(tip *modelCommit, target string) (measured, adjusted []float64) {
	points := evaluateTarget(tip.listPath(), target)
	var level, latestOffset, maxOffset float64
	for _, c := range tip.listPath() {
		p := points[c]
		if level += p.change; p.total == 0 {
			measured, adjusted = append(measured, math.NaN()), append(adjusted, math.NaN())
			continue
		}
		measured, adjusted = append(measured, p.total), append(adjusted, level)
		latestOffset, maxOffset = p.total-level, max(maxOffset, p.total-level)
	}
	offset := latestOffset
	if slices.ContainsFunc(adjusted, func(v float64) bool { return v+latestOffset <= 0 }) {
		offset = maxOffset
	}
	for i := range adjusted {
		adjusted[i] += offset
	}
	return measured, adjusted
}
