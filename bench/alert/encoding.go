package alert

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
)

// Steps and levels have an entry for many shaders of a large corpus, and every import reads and writes them,
// so they have a binary encoding of varints and floats. Equal values have equal encodings.

type encoder []byte

func (e *encoder) putInt(v int)       { *e = binary.AppendVarint(*e, int64(v)) }
func (e *encoder) putFloat(v float64) { *e = binary.LittleEndian.AppendUint64(*e, math.Float64bits(v)) }

// putFlaggedInt packs a boolean with an integer.
func (e *encoder) putFlaggedInt(v int, flag bool) {
	if v <<= 1; flag {
		v |= 1
	}
	e.putInt(v)
}

// putFlaggedRatio packs a boolean into the sign of a positive number.
func (e *encoder) putFlaggedRatio(ratio float64, flag bool) {
	if flag {
		ratio = -ratio
	}
	e.putFloat(ratio)
}

// decoder returns zeros once its input is exhausted.
type decoder struct {
	data        []byte
	isMalformed bool
}

func (d *decoder) readInt() int {
	v, size := binary.Varint(d.data)
	if size <= 0 {
		d.data, d.isMalformed = nil, true
		return 0
	}
	d.data = d.data[size:]
	return int(v)
}

// readLength reads the length of a list, each of whose items takes at least a byte.
func (d *decoder) readLength() int {
	length := d.readInt()
	if length < 0 || length > len(d.data) {
		d.data, d.isMalformed = nil, true
		return 0
	}
	return length
}

func (d *decoder) readFlaggedInt() (int, bool) {
	v := d.readInt()
	return v >> 1, v&1 != 0
}

func (d *decoder) readFloat() float64 {
	if len(d.data) < 8 {
		d.data, d.isMalformed = nil, true
		return 0
	}
	v := math.Float64frombits(binary.LittleEndian.Uint64(d.data))
	d.data = d.data[8:]
	return v
}

func (d *decoder) readFlaggedRatio() (float64, bool) {
	v := d.readFloat()
	return math.Abs(v), v < 0
}

func (d *decoder) checkEnd() error {
	if d.isMalformed || len(d.data) > 0 {
		return errors.New("the encoding is truncated or has trailing bytes")
	}
	return nil
}

// Encode returns the step's binary encoding.
func (s *Step) Encode() []byte {
	var e encoder
	e.putFlaggedInt(int(s.Base), s.HasSameSetup)
	e.putInt(int(s.BaseSnapshotID))
	for _, shaderIDs := range [][]int{s.Broken, s.Returned, s.Removed} {
		e.putInt(len(shaderIDs))
		for _, id := range shaderIDs {
			e.putInt(id)
		}
	}
	e.putInt(len(s.Renames))
	for _, oldID := range slices.Sorted(maps.Keys(s.Renames)) {
		e.putInt(oldID)
		e.putInt(s.Renames[oldID])
	}
	e.putInt(len(s.Metrics))
	for _, m := range s.Metrics {
		e.putInt(m.MetricID)
		e.putFloat(m.MaxRatio)
		e.putInt(len(m.Changes))
		previousID := 0
		for _, c := range m.Changes {
			if e.putFlaggedInt(c.ShaderID-previousID, c.Ratio != 0); c.Ratio != 0 {
				e.putFlaggedRatio(c.Ratio, c.IsRegression)
			}
			previousID = c.ShaderID
		}
	}
	return e
}

// DecodeStep is the inverse of Step.Encode.
func DecodeStep(data []byte) (*Step, error) {
	d := decoder{data: data}
	base, hasSameSetup := d.readFlaggedInt()
	s := &Step{Base: CommitKey(base), HasSameSetup: hasSameSetup, BaseSnapshotID: int64(d.readInt()), Renames: map[int]int{}}
	for _, shaderIDs := range []*[]int{&s.Broken, &s.Returned, &s.Removed} {
		for range d.readLength() {
			*shaderIDs = append(*shaderIDs, d.readInt())
		}
	}
	for range d.readLength() {
		oldID := d.readInt()
		s.Renames[oldID] = d.readInt()
	}
	for range d.readLength() {
		m := MetricStep{MetricID: d.readInt(), MaxRatio: d.readFloat(), Changes: make([]ValueChange, d.readLength())}
		shaderID := 0
		for i := range m.Changes {
			offset, hasRatio := d.readFlaggedInt()
			shaderID += offset
			if m.Changes[i].ShaderID = shaderID; hasRatio {
				m.Changes[i].Ratio, m.Changes[i].IsRegression = d.readFlaggedRatio()
			}
		}
		s.Metrics = append(s.Metrics, m)
	}
	return s, d.checkEnd()
}

// Encode returns the levels' binary encoding.
func (l Levels) Encode() []byte {
	const typicalExcessBytes = 12
	var e encoder
	e.putInt(len(l.LastGoodResults))
	for _, shaderID := range slices.Sorted(maps.Keys(l.LastGoodResults)) {
		ref := l.LastGoodResults[shaderID]
		e.putFlaggedInt(shaderID, ref.HasOtherSetup)
		for _, v := range []int{int(ref.Commit), int(ref.SnapshotID), ref.ShaderID} {
			e.putInt(v)
		}
	}
	e.putInt(len(l.Excesses))
	for _, metricID := range slices.Sorted(maps.Keys(l.Excesses)) {
		excesses, previousID := l.Excesses[metricID], 0
		e = slices.Grow(e, typicalExcessBytes*len(excesses))
		e.putInt(metricID)
		e.putInt(len(excesses))
		for _, excess := range excesses {
			e.putFlaggedInt(excess.ShaderID-previousID, excess.IsReported)
			e.putInt(int(excess.LastAcceptedCommit))
			if e.putFlaggedRatio(excess.Ratio, len(excess.Suspended) > 0); len(excess.Suspended) > 0 {
				e.putInt(len(excess.Suspended))
			}
			for _, s := range excess.Suspended {
				e.putFlaggedInt(int(s.LastAcceptedCommit), s.IsReported)
				e.putFloat(s.Ratio)
				e.putFloat(s.RegressionRatio)
			}
			previousID = excess.ShaderID
		}
	}
	return e
}

// DecodeLevels is the inverse of Levels.Encode.
func DecodeLevels(data []byte) (Levels, error) { return decodeLevels(data, nil, true) }

// DecodeSelectedLevels is DecodeLevels followed by Levels.SelectShaders.
func DecodeSelectedLevels(data []byte, shaderIDs []int) (Levels, error) {
	return decodeLevels(data, shaderIDs, false)
}

func decodeLevels(data []byte, shaderIDs []int, isFull bool) (Levels, error) {
	d := decoder{data: data}
	l := Levels{Excesses: map[int][]Excess{}, LastGoodResults: map[int]ResultRef{}}
	for range d.readLength() {
		shaderID, hasOtherSetup := d.readFlaggedInt()
		l.LastGoodResults[shaderID] = ResultRef{CommitKey(d.readInt()), int64(d.readInt()), d.readInt(), hasOtherSetup}
	}
	for range d.readLength() {
		metricID, length, shaderID, remainingIDs := d.readInt(), d.readLength(), 0, shaderIDs
		var excesses []Excess
		if isFull {
			excesses = slices.Grow(excesses, length)
		}
		for range length {
			offset, isReported := d.readFlaggedInt()
			shaderID += offset
			e := Excess{ShaderID: shaderID, IsReported: isReported, LastAcceptedCommit: CommitKey(d.readInt())}
			if len(remainingIDs) > 0 && remainingIDs[0] < shaderID {
				index, _ := slices.BinarySearch(remainingIDs, shaderID)
				remainingIDs = remainingIDs[index:]
			}
			isKept, hasSuspended, suspendedCount := isFull || len(remainingIDs) > 0 && remainingIDs[0] == shaderID, false, 0
			if e.Ratio, hasSuspended = d.readFlaggedRatio(); hasSuspended {
				suspendedCount = d.readLength()
			}
			for range suspendedCount {
				commit, wasReported := d.readFlaggedInt()
				if suspended := (SuspendedExcess{d.readFloat(), CommitKey(commit), wasReported, d.readFloat()}); isKept {
					e.Suspended = append(e.Suspended, suspended)
				}
			}
			if isKept {
				excesses = append(excesses, e)
			}
		}
		if excesses != nil {
			l.Excesses[metricID] = excesses
		}
	}
	return l, d.checkEnd()
}
