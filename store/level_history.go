package store

import (
	"maps"
	"slices"

	"github.com/shaderbench/shaderbench/bench/alert"
)

const (
	// defaultMaxReplayLength is the number of steps whose replay makes the resulting levels worth caching.
	defaultMaxReplayLength = 32
	// levelsRetentionInterval is the distance in keys between the cached levels that stay when later ones are cached.
	levelsRetentionInterval = 128
)

// levelHistory loads the levels after one run, in full or for some shaders, from the nearest cached levels and the steps since.
type levelHistory struct {
	*txn
	runKey int64
	config configRecord
	// fullLevels is nil until all levels are needed.
	fullLevels *alert.Levels
}

// loadSteps returns the nearest ancestor with cached levels, or zero, and the steps since, oldest first.
func (h *levelHistory) loadSteps() (cachedKey int64, steps []alert.RecordedStep, err error) {
	for run := h.runKey; run != 0; {
		if isCached, err := h.hasCachedLevels(run, h.config); err != nil {
			return 0, nil, err
		} else if isCached {
			cachedKey = run
			break
		}
		stored, err := h.loadStep(run, h.config)
		if err != nil {
			return 0, nil, err
		} else if stored.step == nil {
			break
		}
		steps, run = append(steps, alert.RecordedStep{Step: stored.step, IsAcknowledged: stored.isAcknowledged}), int64(stored.step.Base)
	}
	slices.Reverse(steps)
	return cachedKey, steps, nil
}

func (h *levelHistory) loadFullLevels() (alert.Levels, error) { return h.loadLevels(nil, true) }

// loadLevels returns levels that are right for the last good results and for shaderIDs, which must be ascending, or in full.
func (h *levelHistory) loadLevels(shaderIDs []int, isFull bool) (alert.Levels, error) {
	if h.fullLevels != nil {
		return *h.fullLevels, nil
	}
	cachedKey, steps, err := h.loadSteps()
	if err != nil {
		return alert.Levels{}, err
	}
	shouldCache := len(steps) >= h.store.maxReplayLength
	isFull = isFull || shouldCache
	for _, step := range slices.Backward(steps) {
		shaderIDs = step.AddFormerIDs(shaderIDs)
	}
	levels, err := h.loadCachedLevels(cachedKey, shaderIDs, isFull)
	if isCorruptionError(err) {
		if err := h.deleteCachedLevels(cachedKey, h.config); err != nil {
			return levels, err
		}
		return h.loadFullLevels()
	} else if err != nil {
		return levels, err
	}
	for i := 0; !isFull && i < len(steps); i++ {
		steps[i].Step = steps[i].SelectShaders(shaderIDs)
	}
	if levels = levels.Replay(steps); isFull {
		h.fullLevels = &levels
	}
	if !shouldCache {
		return levels, nil
	}
	if cachedKey/levelsRetentionInterval == h.runKey/levelsRetentionInterval {
		if err := h.deleteCachedLevels(cachedKey, h.config); err != nil {
			return levels, err
		}
	}
	return levels, h.saveCachedLevels(h.runKey, h.config, levels)
}

func (h *levelHistory) loadCachedLevels(run int64, shaderIDs []int, isFull bool) (alert.Levels, error) {
	query, values := "SELECT checksum, data FROM history_levels WHERE run_key = ?2 AND config_id = ?3 ", queryArgs{nil, run, h.config.id}
	decodePage := alert.DecodeLevels
	if !isFull {
		decodePage = func(data []byte) (alert.Levels, error) { return alert.DecodeSelectedLevels(data, shaderIDs) }
		pageNumbers := []int{alert.FirstPage}
		for _, id := range shaderIDs {
			pageNumbers = append(pageNumbers, alert.FindPage(id))
		}
		query, values[0] = query+"AND page"+inJSONArray, toJSON(pageNumbers)
	}
	var pages []alert.Levels
	var checksum int64
	var data []byte
	err := h.forEachRow(query+"ORDER BY page", values, queryArgs{&checksum, blobScanner{&data}}, func() error {
		if err := verifyChecksum(checksum, data); err != nil {
			return err
		}
		page, err := decodePage(data)
		pages = append(pages, page)
		return err
	})
	return alert.JoinPages(pages), err
}

// advanceStep applies the step of a child run. If that isLeaf, it reads only the levels that decide the step's findings, and omits nextLevels.
func (h *levelHistory) advanceStep(step *alert.Step, isAcknowledged, isLeaf bool) (advancedStep, error) {
	if !isLeaf {
		levels, err := h.loadFullLevels()
		return advanceStep(levels, step, isAcknowledged), err
	}
	candidates := step.ListDriftCandidates()
	if len(candidates)+len(step.Returned) == 0 {
		return advancedStep{step: step}, nil
	}
	levels, err := h.loadLevels(step.AddFormerIDs(candidates), false)
	if err != nil {
		return advancedStep{}, err
	}
	a := advanceStep(levels.SelectShaders(step.AddFormerIDs(candidates)), step.SelectShaders(candidates), isAcknowledged)
	// A total's drift lists its contributors, which may be any shaders.
	if slices.ContainsFunc(a.drifts, func(d alert.Drift) bool { return d.ShaderID == alert.TotalID }) {
		a, err = h.advanceStep(step, isAcknowledged, false)
	}
	a.step, a.nextLevels = step, alert.Levels{}
	return a, err
}

func (t *txn) hasCachedLevels(run int64, c configRecord) (isCached bool, err error) {
	err = t.queryOptionalRow("SELECT 1 FROM history_levels WHERE run_key = ? AND config_id = ?", queryArgs{run, c.id}, &isCached)
	return isCached, err
}

func (t *txn) deleteCachedLevels(run int64, c configRecord) error {
	return t.exec("DELETE FROM history_levels WHERE run_key = ? AND config_id = ?", run, c.id)
}

// saveCachedLevels caches the levels of a run that has none.
func (t *txn) saveCachedLevels(run int64, c configRecord, levels alert.Levels) error {
	pages := levels.SplitPages()
	for _, page := range slices.Sorted(maps.Keys(pages)) {
		data := pages[page].Encode()
		if err := t.exec("INSERT INTO history_levels VALUES (?, ?, ?, ?, ?)", run, c.id, page, computeChecksum(data), data); err != nil {
			return err
		}
	}
	return nil
}
