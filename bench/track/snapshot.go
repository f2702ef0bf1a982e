package track

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"hash/crc32"
	"slices"

	"github.com/shaderbench/shaderbench/bench"
	"github.com/shaderbench/shaderbench/bench/corpus"
	"github.com/shaderbench/shaderbench/internal/filecache"
)

// snapshot is what the cache keeps of a measured commit: the record and the rows of each file of its corpus,
// without details or times. They are stored in chunks, which the snapshots of nearby commits share.
type snapshot struct {
	CommitID string
	// PresentPaths and MissingPaths divide the configured corpus paths.
	PresentPaths, MissingPaths []string
	Chunks                     []chunkKeys
	// RunState identifies the run that the runner recorded with the same results.
	RunState filecache.Key
	// NameIndex is the key of the output of hashNames. It is zero if there is none.
	NameIndex filecache.Key

	// files is nil until the chunks are loaded.
	files []measuredFile
}

// chunkKeys are the hashes of a chunk's two parts, under which they are stored.
type chunkKeys struct{ Records, Rows filecache.Key }

// chunk holds consecutive files.
type chunk struct {
	// keys is zero for the output of a measuring process, whose rows still have details and times.
	keys    chunkKeys
	records []*corpus.FileRecord
	// rows is nil until it is loaded.
	rows *bench.Set
}

// measuredFile is a file whose results start at firstRow in each table of a chunk.
type measuredFile struct {
	*corpus.FileRecord
	chunk    *chunk
	firstRow int
}

func (c *chunk) isFresh() bool { return c.keys == chunkKeys{} }

func (c *chunk) appendFiles(files []measuredFile) []measuredFile {
	rowCount := 0
	for _, record := range c.records {
		files, rowCount = append(files, measuredFile{record, c, rowCount}), rowCount+record.RowCount
	}
	return files
}

// snapshotStore reads and writes snapshots. It is not safe for concurrent use.
type snapshotStore struct {
	*filecache.Cache
	// recentChunks are those of the last snapshot, most of which the next one has too.
	recentChunks map[chunkKeys]*chunk
}

// loadSnapshot returns nil if any part is missing or damaged. The rows are not loaded yet.
func (s *snapshotStore) loadSnapshot(key filecache.Key) (loaded *snapshot) {
	if !s.Load(key, &loaded) || !s.loadFiles(loaded) {
		return nil
	}
	return loaded
}

// loadFiles loads the records of a snapshot's chunks, and reports false if any is missing or damaged.
func (s *snapshotStore) loadFiles(loaded *snapshot) bool {
	chunks := map[chunkKeys]*chunk{}
	for _, keys := range loaded.Chunks {
		if chunks[keys] = s.recentChunks[keys]; chunks[keys] == nil {
			if chunks[keys] = (&chunk{keys: keys}); !s.Load(keys.Records, &chunks[keys].records) {
				return false
			}
		}
		loaded.files = chunks[keys].appendFiles(loaded.files)
	}
	s.recentChunks = chunks
	return true
}

// loadRows reports whether the rows of a chunk are in memory or could be loaded.
func (s *snapshotStore) loadRows(c *chunk) bool {
	if c.rows == nil {
		// Gob decodes columns several times as fast as MessagePack.
		data, isHit := s.Get(c.keys.Rows)
		if !isHit || gob.NewDecoder(bytes.NewReader(data)).Decode(&c.rows) != nil {
			c.rows = nil
		}
	}
	return c.rows != nil
}

// meanChunkFileCount balances the cost of rewriting a chunk against that of reading many.
const meanChunkFileCount = 256

// splitChunks divides files at boundaries that depend only on their names, so that a change alters few chunks.
func splitChunks(files []measuredFile) (parts [][]measuredFile) {
	start := 0
	for i, file := range files {
		// A file with many permutations is as likely to end a chunk as that many files are.
		if i == len(files)-1 || int(crc32.ChecksumIEEE([]byte(file.Path))%meanChunkFileCount) < max(file.RowCount, 1) {
			parts, start = append(parts, files[start:i+1]), i+1
		}
	}
	return parts
}

// storeChunks sets the snapshot's Chunks, and stores the new ones. It reports false if rows that it needs are gone.
func (s *snapshotStore) storeChunks(stored *snapshot) bool {
	if stored.files == nil && stored.Chunks != nil {
		return true // it has the chunks of its base, which were not loaded
	}
	stored.Chunks, stored.NameIndex = nil, filecache.Key{}
	if hashes := hashNames(stored.files); hashes != nil {
		stored.NameIndex = s.putByHash(filecache.Encode(hashes))
	}
	for _, files := range splitChunks(stored.files) {
		c := files[0].chunk
		if c.isFresh() || len(files) != len(c.records) || slices.ContainsFunc(files, func(f measuredFile) bool { return f.chunk != c }) {
			if c = s.storeChunk(files); c == nil {
				return false
			}
		}
		stored.Chunks = append(stored.Chunks, c.keys)
	}
	return true
}

func (s *snapshotStore) storeChunk(files []measuredFile) *chunk {
	c := &chunk{rows: s.joinRows(files)}
	if c.rows == nil {
		return nil
	}
	for _, table := range c.rows.Tables {
		table.Columns = slices.DeleteFunc(table.Columns, func(column *bench.Column) bool { return column.IsNoisy })
		for i := range table.Rows {
			table.Rows[i].Detail = nil
		}
	}
	for _, file := range files {
		c.records = append(c.records, file.FileRecord)
	}
	var rows bytes.Buffer
	if gob.NewEncoder(&rows).Encode(c.rows) != nil {
		return nil
	}
	c.keys = chunkKeys{s.putByHash(filecache.Encode(c.records)), s.putByHash(rows.Bytes())}
	return c
}

func (s *snapshotStore) putByHash(data []byte) filecache.Key {
	key := sha256.Sum256(data)
	s.Put(key, data)
	return key
}

// joinRows returns the results of files, or nil if some cannot be loaded.
func (s *snapshotStore) joinRows(files []measuredFile) *bench.Set {
	set, rowCount := new(bench.Set), 0
	for _, file := range files {
		rowCount += file.RowCount
	}
	for len(files) > 0 {
		first, endRow := files[0], files[0].firstRow
		for ; len(files) > 0 && files[0].chunk == first.chunk && files[0].firstRow == endRow; files = files[1:] {
			endRow += files[0].RowCount
		}
		if endRow == first.firstRow {
			continue
		} else if !s.loadRows(first.chunk) {
			return nil
		}
		set.AppendRange(first.chunk.rows, first.firstRow, endRow, rowCount)
	}
	return set
}

// buildSet returns the results of a whole snapshot, or nil if some cannot be loaded.
func (s *snapshotStore) buildSet(files []measuredFile) *bench.Set {
	set := s.joinRows(files)
	if set == nil {
		return nil
	}
	for _, file := range files {
		if file.SkippedFile != nil {
			set.SkippedFiles = append(set.SkippedFiles, *file.SkippedFile)
		}
	}
	set.AddTimingColumns()
	return set
}
