package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/shaderbench/shaderbench/bench"
)

// maxDecodedBytes limits the allocation that a damaged frame header can cause.
const maxDecodedBytes = 1 << 30

// The constructors cannot fail with these options.
var (
	sharedEncoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
		return encoder
	})
	sharedDecoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxDecodedBytes))
		return decoder
	})
)

// manifest lists the blobs of a bench.Detail. They are stored separately because they change independently:
// all targets share a source, and a new timing model does not change the code.
type manifest struct {
	Code    bench.Hash `json:"code,omitempty"`
	Listing bench.Hash `json:"listing,omitempty"`
	// These are in the encoding of listCodec.
	Profile       bench.Hash `json:"packedProfile,omitempty"`
	Lines         bench.Hash `json:"packedLines,omitempty"`
	LiveRegisters bench.Hash `json:"packedLiveRegisters,omitempty"`
	// Schemas up to 5 stored these lists as JSON.
	JSONProfile bench.Hash `json:"profile,omitempty"`
	JSONLines   bench.Hash `json:"lines,omitempty"`
	// Extra holds the other fields as JSON, so that a new one needs no change here.
	Extra   bench.Hash     `json:"extra,omitempty"`
	Sources []manifestFile `json:"sources,omitempty"`
}

func (m *manifest) listParts() []bench.Hash {
	parts := []bench.Hash{m.Code, m.Listing, m.Profile, m.Lines, m.LiveRegisters, m.JSONProfile, m.JSONLines, m.Extra}
	for _, file := range m.Sources {
		parts = append(parts, file.Text)
	}
	return parts
}

type manifestFile struct {
	Name string     `json:"name"`
	Text bench.Hash `json:"text,omitempty"`
}

type detailWriter struct {
	*txn
	// sourceHashes caches the hash of each source text, which many shaders may include.
	sourceHashes map[string]bench.Hash
	pendingBlobs map[bench.Hash][]byte
	// includes covers the details that were stored.
	includes includeIndex
}

func newDetailWriter(t *txn) *detailWriter {
	return &detailWriter{t, map[string]bench.Hash{}, map[bench.Hash][]byte{}, includeIndex{}}
}

func (w *detailWriter) addBlob(data []byte) bench.Hash {
	if len(data) == 0 {
		return 0
	}
	hash := bench.ComputeHash(data)
	w.pendingBlobs[hash] = data
	return hash
}

// save stores the detail of a slot unless its hash equals stored, and returns the hash.
func (w *detailWriter) save(slot int, row *bench.Row, stored bench.Hash) (bench.Hash, error) {
	d := row.Detail
	if d == nil {
		return 0, nil
	}
	clear(w.pendingBlobs)
	m := manifest{Code: w.addBlob(d.Code), Listing: w.addBlob([]byte(d.Listing))}
	m.Profile, m.Lines = w.addBlob(profileCodec.encode(d.Profile)), w.addBlob(lineCodec.encode(d.Lines))
	extra := *d
	extra.Code, extra.Listing, extra.Profile, extra.Lines, extra.Sources = nil, "", nil, nil, nil
	if d.Explanation != nil {
		extra.Explanation = new(*d.Explanation)
		m.LiveRegisters, extra.Explanation.LiveRegisters = w.addBlob(liveRegisterCodec.encode(d.Explanation.LiveRegisters)), nil
	}
	if text := toJSON(extra); text != toJSON(bench.Detail{}) {
		m.Extra = w.addBlob([]byte(text))
	}
	for _, file := range d.Sources {
		hash, seen := w.sourceHashes[file.Text]
		if !seen {
			hash = w.addBlob([]byte(file.Text))
			w.sourceHashes[file.Text] = hash
		}
		m.Sources = append(m.Sources, manifestFile{file.Name, hash})
	}
	hash := w.addBlob([]byte(toJSON(m)))
	if hash == stored && !w.isRepairing {
		return hash, nil
	}
	w.includes.add(slot, row.Shader, &m)
	for part, data := range w.pendingBlobs {
		if err := w.saveBlob(part, data); err != nil {
			return 0, err
		}
	}
	return hash, nil
}

func (t *txn) saveBlob(hash bench.Hash, data []byte) error {
	var err error
	if t.isRepairing {
		_, err = t.loadBlob(hash)
	} else {
		err = t.queryRow("SELECT 1 FROM blobs WHERE hash = ?", queryArgs{int64(hash)}, new(bool))
	}
	if !errors.Is(err, ErrNotFound) && !isCorruptionError(err) {
		return err
	}
	return t.exec("INSERT OR REPLACE INTO blobs VALUES (?, ?)", int64(hash), sharedEncoder().EncodeAll(data, nil))
}

// loadBlob returns a blob's content, which is nil for a zero hash. The error wraps ErrNotFound if it was pruned.
func (t *txn) loadBlob(hash bench.Hash) (data []byte, err error) {
	if hash == 0 {
		return nil, nil
	}
	if err := t.queryRow("SELECT data FROM blobs WHERE hash = ?", queryArgs{int64(hash)}, &data); err != nil {
		return nil, err
	}
	return decompressFrame(data)
}

// loadManifest returns nil for a result without a detail, or with one that was pruned.
func (t *txn) loadManifest(hash bench.Hash) (m *manifest, err error) {
	data, err := t.loadBlob(hash)
	if hash == 0 || errors.Is(err, ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return m, json.Unmarshal(data, &m)
}

func (t *txn) loadDetail(hash bench.Hash) (*bench.Detail, error) {
	m, firstErr := t.loadManifest(hash)
	if m == nil {
		return nil, firstErr
	}
	loadPart := func(hash bench.Hash) []byte {
		data, err := t.loadBlob(hash)
		if errors.Is(err, ErrNotFound) {
			err = ErrCorrupt // a manifest is pruned with its parts
		}
		firstErr = cmp.Or(firstErr, err)
		return data
	}
	decodePart := func(hash bench.Hash, dest any) {
		if data := loadPart(hash); data != nil {
			firstErr = cmp.Or(firstErr, json.Unmarshal(data, dest))
		}
	}
	d := &bench.Detail{}
	decodePart(m.Extra, d)
	decodePart(m.JSONProfile, &d.Profile)
	decodePart(m.JSONLines, &d.Lines)
	listErr := cmp.Or(profileCodec.appendDecoded(&d.Profile, loadPart(m.Profile)), lineCodec.appendDecoded(&d.Lines, loadPart(m.Lines)))
	if d.Explanation != nil {
		listErr = cmp.Or(listErr, liveRegisterCodec.appendDecoded(&d.Explanation.LiveRegisters, loadPart(m.LiveRegisters)))
	}
	d.Code, d.Listing = loadPart(m.Code), string(loadPart(m.Listing))
	for _, file := range m.Sources {
		d.Sources = append(d.Sources, bench.SourceFile{Name: file.Name, Text: string(loadPart(file.Text))})
	}
	return d, cmp.Or(firstErr, listErr)
}
